// A WebSocket that connects again when it closes, or when it falls silent without closing.

const SILENCE = 5000; // milliseconds; the server sends something every two seconds
const RETRY = 1000;
const NO_SEAT = 4404;

// Returns a function that sends a message, and says whether there was a connection to send it on.
export function connect(url, { onMessage, onLost, onNoSeat }) {
  let socket, timer;

  function open() {
    socket = new WebSocket(url);
    socket.onmessage = ({ data }) => {
      after(SILENCE, giveUp);
      onMessage(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (code !== NO_SEAT) return giveUp();
      clearTimeout(timer);
      onNoSeat();
    };
    after(SILENCE, giveUp);
  }

  function giveUp() {
    socket.onmessage = socket.onclose = null; // closing a dead connection can take a minute
    socket.close();
    onLost();
    after(RETRY, open);
  }

  function after(delay, then) {
    clearTimeout(timer);
    timer = setTimeout(then, delay);
  }

  open();
  return (message) => {
    if (socket.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  };
}
