// The page knows no rule. It draws its view, marks what the server's hints and actions allow,
// and sends whatever the player tries. The server says why if that is refused.

import { connect } from "./connection.js";
import { language, words } from "./words.js";

const $ = (id) => document.getElementById(id);
const LETTERS = "ABCDEFGH";
const DOUBLE_TAP = { milliseconds: 500, pixels: 40 };

let names, faces, howToPlay, update;
let offline = null; // what to say while there is no connection
let picked = []; // cards of the hand, or the end of the row to shift from
let targets = null; // the rows that take the picked cards, once the server has said
let tip = null; // its text, and those of its steps that are still to come
let awaitingTip = false;
let places = []; // the display, with the cards taken in this turn, so that the others stay put
let enlarged = null; // the opponent whose rows get the whole width
let sent = null; // the click that last sent something
let awaitingAnswer = false;
let hasMoved = false; // and has picked nothing since

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isMyTurn = ({ seat, current, phase } = update.view) => seat === current && phase.type !== "Over";
const isDeciding = (phase) => isMyTurn() && update.view.phase.type === phase;
const isLegal = (action) => update.actions.some((legal) => same(legal, { version: 1, ...action }));

// What the server sends

function onMessage(message) {
  if (message.faces) ({ names, faces, rules: howToPlay } = message);
  if (message.error) onError(message.error);
  if (message.view) onUpdate(message);
  if (message.hints && same(message.asked, picked)) onHints(message.hints);
  if (message.tip) onTip(message);
  if (message.error || message.view) awaitingAnswer = false;
}

function onUpdate(next) {
  const step = (u) => u && `${parseInt(u.revision)} ${u.view.turn} ${u.view.phase.type}`; // game, turn, phase
  const isNewStep = step(next) !== step(update);
  const { phase, display } = next.view;
  // A tip stays for as long as the player follows it.
  const isFollowed = tip?.steps.length > 1 && same(tip.steps[0].action, next.last[0]);
  if (next.revision !== update?.revision) tip = isFollowed ? { ...tip, steps: tip.steps.slice(1) } : null;
  update = next;
  if (isNewStep || !display.every((card) => places.includes(card))) places = display;
  if (isNewStep && (isMyTurn() || phase.type === "Over")) showError(""); // it stays while others move
  if (offline !== null) showError("");
  offline = null;
  pick(isNewStep || isFollowed ? firstPick() : picked);
  hasMoved = awaitingAnswer;
  moveFocus();
  for (const card of update.moves.flatMap((move) => move.cards))
    document.querySelector(`[data-card="${card}"]`)?.classList.add("moved");
}

// The cards that the tip puts on a row. With no tip, while shifting, those just played.
function firstPick() {
  const { phase, players, seat } = update.view;
  const drag = tip?.steps[0].drag;
  if (tip) return drag?.target.kind === "row" ? drag.cards : [];
  return isDeciding("Shifting") ? players[seat].rows[phase.row].cards.slice(-phase.owed) : [];
}

function onHints(hints) {
  targets = hints.targets.map(({ place }) => `row-${place.player}-${place.row}`);
  for (const id of targets) $(id).classList.add("legal");
  write("hint", hint(update.view));
  moveFocus();
}

function onTip({ tip: found, revision }) {
  awaitingTip = false;
  if (revision !== update.revision) return draw();
  tip = found;
  hasMoved = false;
  pick(firstPick());
}

function onError(text) {
  awaitingTip = false;
  showError(text);
  if (update) write("advice", advice());
}

// After the player's own move, the keyboard goes on from something legal.
function moveFocus() {
  if (hasMoved && !document.activeElement.matches(".legal"))
    (document.querySelector("main .legal") ?? $("hint")).focus({ preventScroll: true });
}

function showOffline(text) {
  offline = text;
  awaitingAnswer = awaitingTip = false;
  document.body.className = "offline";
  write("status", text);
  write("advice", advice());
}

const showError = (text) => ($("error").textContent = text);
const write = (id, text) => $(id).textContent === text || ($(id).textContent = text); // screen readers say each change

// What the player does

function send(message, click) {
  if (awaitingAnswer) return;
  sent = click;
  awaitingAnswer = post({ revision: update.revision, ...message });
  showError(awaitingAnswer ? "" : words.lost);
}

// The player may go on while a tip is worked out. The server then takes their move next.
function askForTip() {
  if (awaitingTip) return;
  awaitingTip = post({ revision: update.revision, request: "tip" });
  showError(awaitingTip ? "" : words.lost);
  write("advice", advice());
}

const act = (action, click) => send({ action: { version: 1, ...action } }, click);

function pick(cards) {
  picked = cards.sort((a, b) => a - b);
  targets = null;
  if (picked.length) post({ revision: update.revision, request: "hints", picked });
  draw();
}

// The second half of a double tap would hit whatever the first half brought to that place.
function ignoreDoubleTap(click) {
  if (!sent?.detail || !click.detail) return; // a click from the keyboard has no detail
  const distance = Math.hypot(click.x - sent.x, click.y - sent.y);
  const delay = click.timeStamp - sent.timeStamp;
  if (delay < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels) click.stopPropagation();
}

// What the player sees

// Children that are strings become text, never markup, so any name is safe.
function el(tag, className, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), { className }, properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Make an element send an action, and mark it if that is legal.
function offer(node, id, action) {
  node.classList.toggle("legal", isLegal(action));
  return Object.assign(node, { id, onclick: (click) => act(action, click) });
}

const painted = ([background, ink]) => ({ style: `background: ${background}; color: ${ink}` });
const advice = () => (awaitingTip ? words.thinking : (tip?.text ?? ""));
const goal = () => howToPlay.slice(0, howToPlay.indexOf(".") + 1); // its first sentence
const named = (cards) => cards.map((card) => faces[card].name).join(" ");

function card(number, tag = "span") {
  const { name, paint, halves } = faces[number];
  const half = (h) => el("span", "half", [el("b", "", [h.on], painted(h.paint)), `⊘${h.forbids}`]);
  const node = halves
    ? el(tag, "card blocker", [el("i", "", [name]), ...halves.map(half)])
    : el(tag, "card", [name], painted(paint));
  node.dataset.card = number;
  return node;
}

function pickable(number, pickedAfter) {
  const onclick = (click) => (click.stopPropagation(), showError(""), (hasMoved = false), pick(pickedAfter));
  const properties = { id: `pick-${number}`, ariaPressed: picked.includes(number), onclick };
  return Object.assign(card(number, "button"), properties);
}

function handCard(number) {
  if (isDeciding("Choosing"))
    return pickable(number, picked.includes(number) ? picked.filter((c) => c !== number) : [...picked, number]);
  return offer(card(number, "button"), `hand-${number}`, { type: "Play", cards: [number], row: 0 }); // to hear why not
}

function row({ cards, completed }, player, slot) {
  const { seat, phase, rules } = update.view;
  const letter = LETTERS[slot];
  const forbids = update.forbidden[player][slot];
  const isSource = isDeciding("Shifting") && player === seat && slot === phase.row;
  const cells = cards.map((number, i) => (isSource ? pickable(number, cards.slice(i)) : card(number)));
  cells.at(-1)?.classList.add("last");
  while (cells.length < rules.row_length) cells.push(el("span", "card free"));
  const content = completed ? words.completed : named(cards) || words.empty;
  const ariaLabel = `${names[player]}, ${words.row} ${letter}: ${content}${forbids && `; ${words.forbids} ${forbids}`}`;
  const count = completed ? "✓" : `${cards.length}/${rules.row_length}`;
  const label = el("span", "label", [el("b", "", [letter]), ` ${count}`, forbids && el("i", "stop", [`⊘${forbids}`])]);
  const node = isSource
    ? el("div", "row", [label, ...cells], { ariaLabel, role: "group" })
    : el("button", completed ? "row done" : "row", [label, ...(completed ? [content] : cells)], { ariaLabel });

  Object.assign(node, { id: `row-${player}-${slot}`, onclick: (click) => send({ picked, player, row: slot }, click) });
  if (player !== seat && picked.length !== 1 && isDeciding("Choosing")) node.onclick = () => showError(words.oneBlocker);
  node.classList.toggle("long", cards.length > rules.row_length);

  const discard = { type: "DiscardRow", row: slot };
  const title = words.discard(letter);
  const onclick = (click) => confirm(`${title}?`) && act(discard, click);
  const bin = el("button", "bin", ["×"], { id: `discard-${slot}`, title, ariaLabel: title, onclick });
  return el("div", "line", [node, player === seat && isLegal(discard) && bin]);
}

function panel({ rows, hand_size, known }, player) {
  const { seat, current, rules } = update.view;
  const done = rows.filter((each) => each.completed).length;
  const score = el("i", "", ["●".repeat(done).padEnd(rules.rows_to_win, "○")], { ariaHidden: true });
  const onclick = () => ((enlarged = enlarged === player ? null : player), draw());
  const name = player === seat
    ? el("span", "", [`${names[player]} (${words.you})`])
    : el("button", "", [names[player]], { id: `name-${player}`, ariaExpanded: enlarged === player, onclick });
  const held = `${words.hand} ${hand_size}${named(known) && `, ${words.known}: ${named(known)}`}`;
  return el("section", player === current ? "panel current" : "panel", [
    el("h2", "", [name, score]),
    ...rows.map((each, slot) => row(each, player, slot)),
    player !== seat && el("p", "", [held]),
  ], { ariaLabel: names[player] });
}

function middle({ draw_pile_size, display, discard }) {
  const group = (title, cards) => el("div", "", [el("p", "", [title]), el("div", "cards", cards)], { role: "group", ariaLabel: title });
  const pile = el("button", "card back", [`${draw_pile_size}`], { ariaLabel: `${words.pile}: ${draw_pile_size}` });
  const take = (n, id) => offer(card(n, "button"), id, { type: "Take", card: n });
  const place = (n) => (display.includes(n) ? take(n, `take-${n}`) : el("span", "gap", [card(n)]));
  return [
    group(words.pile, [offer(pile, "Draw", { type: "Draw" })]),
    group(words.display, places.map(place)),
    group(words.discards, [discard.length ? take(discard.at(-1), "discards") : el("span", "card free")]),
  ];
}

function hint({ phase }) {
  if (phase.type === "Over") return update.ready ? words.waiting : "";
  if (!isMyTurn()) return goal();
  if (phase.type === "Drawing") return words.Drawing(phase);
  if (phase.type === "Shifting" || !picked.length) return words[phase.type];
  return targets?.length === 0 ? words.noRow : words.pickRow;
}

function buttons({ phase }) {
  const next = el("button", "action", [words.next], { id: "next", onclick: (click) => send({ request: "next" }, click) });
  if (phase.type === "Over") return update.ready ? [] : [next];
  if (phase.type === "Choosing" && picked.length) return []; // a button would seem to confirm the pick
  return Object.entries(update.buttons).map(([type, label]) => offer(el("button", "action", [label]), type, { type }));
}

function draw() {
  const { view, status, log, revision } = update;
  const focus = document.activeElement.id;
  const hasWon = view.phase.winner === view.seat;
  const panels = view.players.map(panel);

  document.title = `${isMyTurn() ? "● " : ""}${names[view.seat]} · 3x8`;
  document.body.className = offline !== null ? "offline" : isMyTurn() || hasWon ? "mine" : "";
  document.body.dataset.revision = revision;
  write("status", offline ?? status);
  $("tip").hidden = !isMyTurn();
  write("advice", advice());
  $("others").replaceChildren(...panels.slice(view.seat + 1), ...panels.slice(0, view.seat));
  $("middle").replaceChildren(...middle(view));
  $("own").replaceChildren(panels[view.seat]);
  $("log").replaceChildren(...[goal(), ...log].reverse().map((line) => el("li", "", [line])));
  write("hint", hint(view));
  $("buttons").replaceChildren(...buttons(view));
  $("hand").replaceChildren(...view.players[view.seat].hand.map(handCard));
  if (focus) ($(focus) ?? $("hint")).focus({ preventScroll: true });
}

function showRules() {
  if (!update) return;
  const lines = [...howToPlay.split(/\n+/), words.signs];
  $("rules-text").replaceChildren(...lines.map((line) => el("p", "", [line])));
  $("rules").showModal();
}

const [otherLanguage, itsName] = words.other;
document.documentElement.lang = language;
Object.assign($("language"), { href: `?lang=${otherLanguage}${location.hash}`, textContent: otherLanguage.toUpperCase(), ariaLabel: itsName });
Object.assign($("tip"), { textContent: words.tip, onclick: askForTip });
Object.assign($("help"), { textContent: words.help, onclick: showRules });
$("log").ariaLabel = words.log;
$("hand").ariaLabel = words.hand;
showOffline(words.connecting);
addEventListener("click", ignoreDoubleTap, { capture: true });
addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && key.preventDefault());
addEventListener("hashchange", () => location.reload());

const post = connect(`${location.origin.replace("http", "ws")}/${location.hash.slice(1)}?lang=${language}`, {
  onMessage,
  onLost: () => showOffline(words.lost),
  onNoSeat: () => (showOffline(""), showError(words.noSeat)),
});
