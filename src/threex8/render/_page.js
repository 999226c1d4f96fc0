// Steps through the pictures that render.html has stored. It knows no rule of the game.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const turns = [...byId("turns").querySelectorAll("button")];
const turnEnds = turns.map((button) => Number(button.dataset.step));
const last = data.captions.length - 1;
const phone = matchMedia("(max-width: 640px)"); // as in the style sheet
let step = 0;

function show(wanted) {
  step = Math.max(0, Math.min(wanted, last));
  const layout = phone.matches ? "narrow" : "wide";
  // The pictures are markup in which names are escaped. All other text goes in as text.
  byId("table").innerHTML = data.pictures[layout][step].map((number) => data.pieces[number]).join("");
  byId("caption").textContent = data.captions[step];
  byId("comment").textContent = data.comments[step] ?? "";
  byId("count").textContent = `${step} / ${last}`;
  byId("step").value = step;

  const current = turns[turnEnds.findIndex((end) => end >= step)];
  for (const button of turns) button.setAttribute("aria-current", button === current);
  scrollList(current, byId(`note-${step}`));
  history.replaceState({ step }, ""); // for a reload
}

// Centre the turn in the list. Of a turn that is too tall, show the start, or this step's comment.
// scrollIntoView would also scroll a notebook around this page.
function scrollList(turn, note) {
  const list = byId("turns");
  const room = list.clientHeight;
  const top = turn.offsetTop - Math.max(0, (room - turn.offsetHeight) / 2);
  const forNote = note ? Math.min(note.offsetTop, note.offsetTop + note.offsetHeight - room) : 0;
  list.scrollTop = Math.max(top, forNote);
}

const moves = {
  first: () => 0,
  turn_back: () => turnEnds.findLast((end) => end < step) ?? 0,
  back: () => step - 1,
  on: () => step + 1,
  turn_on: () => turnEnds.find((end) => end > step) ?? last,
  last: () => last,
};
const keys = {
  Home: moves.first,
  ArrowUp: moves.turn_back,
  ArrowLeft: moves.back,
  ArrowRight: moves.on,
  ArrowDown: moves.turn_on,
  End: moves.last,
};

for (const [id, move] of Object.entries(moves)) byId(id).onclick = () => show(move());
turns.forEach((button, index) => (button.onclick = () => show(turnEnds[index])));
byId("step").oninput = (event) => show(Number(event.target.value));
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(keys[event.key]());
};
phone.onchange = () => show(step);
show(history.state?.step ?? 0);
