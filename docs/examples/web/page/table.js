// The page knows no rule. It draws its view, marks the actions that the server lists as legal,
// and sends what the player clicks. The server says why if that is refused.

const $ = (id) => document.getElementById(id);
const LETTERS = "ABCDEFGH";
const BUTTONS = { GrowHand: "Grow hand", SkipShift: "Don’t shift", Pass: "Pass" };
const HINTS = {
  Choosing: "Pick cards of one colour, or a blocker, and then a row.",
  Shifting: "Shift? Pick the first card to move, and then a row.",
  Drawing: "Take a card from the display, or draw from the pile.",
};

let socket, names, faces, update;
let picked = []; // cards of the hand, or the end of the row to shift from

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/${location.hash.slice(1)}`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    $("error").textContent = message.error ?? "";
    if (message.faces) ({ names, faces } = message);
    if (!message.view) return;
    update = message;
    const { phase, players, seat, current } = update.view;
    picked = picked.filter((card) => players[seat].hand.includes(card));
    if (phase.type === "Shifting" && seat === current)
      picked = players[seat].rows[phase.row].cards.slice(-phase.owed);
    draw(update.events.flatMap((event) => event.cards ?? event.card));
  };
  socket.onclose = ({ code, reason }) => {
    $("error").textContent = code === 4404 ? reason : "The connection is lost. Trying again…";
    if (code === 4404) $("status").textContent = "No seat";
    else setTimeout(connect, 1000);
  };
}

function send(action) {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ ply: update.view.ply, action: { version: 1, ...action } }));
}

function pick(cards) {
  picked = cards.sort((a, b) => a - b);
  $("error").textContent = "";
  draw([]);
}

const isLegal = (action) =>
  update.actions.some((legal) => Object.keys(action).every((k) => `${legal[k]}` === `${action[k]}`));

// Children that are strings become text, never markup, so any name is safe.
function el(tag, className, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), { className }, properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Make an element send an action, and mark it if that is legal.
function offer(node, id, action) {
  node.classList.toggle("legal", isLegal(action));
  return Object.assign(node, { id, onclick: () => send(action) });
}

const painted = ([background, ink]) => ({ style: `background: ${background}; color: ${ink}` });

function card(number, tag = "span") {
  const { name, paint, halves } = faces[number];
  const half = (h) => el("span", "half", [el("b", "", [h.on], painted(h.paint)), `⊘ ${h.forbids}`]);
  const node = halves
    ? el(tag, "card blocker", [el("i", "", [name]), ...halves.map(half)])
    : el(tag, "card", [name], painted(paint));
  node.dataset.card = number;
  return node;
}

function pickable(number, pickedAfter) {
  const properties = { id: `pick-${number}`, ariaPressed: picked.includes(number) };
  return Object.assign(card(number, "button"), properties, { onclick: () => pick(pickedAfter) });
}

function row({ cards, completed }, player, slot) {
  const { seat, current, phase, rules } = update.view;
  const letter = el("b", "letter", [LETTERS[slot]]);
  if (completed) return el("div", "line", [el("div", "row done", [letter, "✓ completed"])]);
  const shifting = phase.type === "Shifting" && seat === current;
  const isSource = shifting && player === seat && slot === phase.row;
  const forbids = update.forbidden[player][slot];
  const free = Math.max(rules.row_length - cards.length - (forbids ? 1 : 0), 0);
  const node = el(isSource ? "div" : "button", "row", [
    letter,
    ...cards.map((number, i) => (isSource ? pickable(number, cards.slice(i)) : card(number))),
    forbids && el("span", "card stop", [`⊘ ${forbids}`], { title: `Blocked: no ${forbids}` }),
    ...Array.from({ length: free }, () => el("span", "card free")),
  ]);
  let action = { type: "Play", cards: picked, row: slot };
  if (shifting) action = { type: "Shift", count: picked.length, to: slot };
  if (player !== seat) action = { type: "Block", card: picked[0], player, row: slot };
  if (player !== seat && picked.length !== 1) node.disabled = true;
  else if (!isSource) offer(node, `row-${player}-${slot}`, action);

  const discard = { type: "DiscardRow", row: slot };
  const title = `Discard row ${LETTERS[slot]}`;
  const bin = el("button", "bin", ["×"], { id: `discard-${slot}`, title, ariaLabel: title });
  bin.onclick = () => confirm(`${title}?`) && send(discard);
  return el("div", "line", [node, player === seat && isLegal(discard) && bin]);
}

function panel({ rows, hand_size, known }, player) {
  const { seat, current, rules } = update.view;
  const dots = "●".repeat(rows.filter((each) => each.completed).length);
  const taken = known.map((number) => faces[number].name).join(" ");
  const held = `Hand: ${hand_size}${taken && `, known: ${taken}`}`;
  const classes = `panel ${player === seat ? "own" : ""} ${player === current ? "current" : ""}`;
  return el("section", classes, [
    el("h2", "", [el("span", "", [names[player]]), el("i", "", [dots.padEnd(rules.rows_to_win, "○")])]),
    ...rows.map((each, slot) => row(each, player, slot)),
    player !== seat && el("p", "", [held]),
  ]);
}

function draw(moved) {
  const { view, actions, status, log } = update;
  const focus = document.activeElement.id;
  const group = (title, cards) => el("div", "", [el("p", "", [title]), el("div", "cards", cards)]);
  const pile = el("button", "card back", [], { title: "Draw from the pile" });
  const take = (n) => offer(card(n, "button"), `take-${n}`, { type: "Take", card: n });
  const top = view.discard.length ? card(view.discard.at(-1)) : el("span", "card free");
  const toggled = (n) => (picked.includes(n) ? picked.filter((c) => c !== n) : [...picked, n]);
  const inHand = (n) => (view.phase.type === "Shifting" && actions.length ? card(n) : pickable(n, toggled(n)));
  const button = ({ type }) => type in BUTTONS && offer(el("button", "action", [BUTTONS[type]]), type, { type });

  document.title = `${actions.length ? "● " : ""}${names[view.seat]} · 3x8`;
  Object.assign(document.body.dataset, { ply: view.ply, phase: view.phase.type });
  $("status").textContent = status;
  $("middle").replaceChildren(
    group(`Pile · ${view.draw_pile_size}`, [offer(pile, "Draw", { type: "Draw" })]),
    group("Display", view.display.map(take)),
    group(`Discard · ${view.discard.length}`, [top]),
  );
  $("players").replaceChildren(...view.players.map(panel));
  $("log").replaceChildren(...log.toReversed().map((line) => el("li", "", [line])));
  $("prompt").replaceChildren(
    el("p", "", [actions.length ? HINTS[view.phase.type] : "Your hand"]),
    ...actions.map(button).filter(Boolean),
  );
  $("hand").replaceChildren(...view.players[view.seat].hand.map(inHand));
  for (const number of moved) document.querySelector(`[data-card="${number}"]`)?.classList.add("moved");
  if (focus) $(focus)?.focus({ preventScroll: true });
}

window.onhashchange = () => location.reload();
connect();
