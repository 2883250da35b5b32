// The review page. A verdict moves on at once, to sound that is already here, and is sent afterwards.

import { request } from "../http.js";
import { pressByKeys } from "../keys.js";
import * as card from "./card.js";
import { Hand, forget } from "./hand.js";
import { Outbox } from "./outbox.js";
import * as player from "./player.js";
import { Verdicts } from "./verdicts.js";

const UNDO_DEPTH = 20;

const $ = (id) => document.getElementById(id);
const desk = $("desk");
const outbox = new Outbox(drawProgress);
const verdicts = new Verdicts(desk.dataset.reviewerId, outbox);
const hand = new Hand(desk.dataset.claim, outbox, { onChange: draw, onError: complain });
let judged = [];
let count = 0;
let shown;

function draw() {
  const take = hand.current;
  desk.hidden = !take;
  $("finished").hidden = Boolean(take) || !hand.exhausted;
  $("loading").hidden = Boolean(take) || hand.exhausted;
  player.load(take);
  if (take && take !== shown) card.show(take);
  $("silent").textContent = take?.problem ?? "";
  shown = take;
  drawProgress();
}

function drawProgress() {
  $("count").textContent = count;
  $("undo").disabled = !judged.length;
  $("delayed").hidden = !outbox.delayed;
  $("unsent").textContent = outbox.unsent.length;
}

function complain(error) {
  $("problem").textContent = error.message;
}

function judge(decision) {
  const take = hand.current;
  const verdict = card.verdict(decision);
  if (!verdict) return;
  const body = { ...verdict, heard_ms: player.heardMs(take), ruling: "settling" in desk.dataset };
  const entry = { take, body };
  verdicts.send(take.id, body).catch((error) => {
    complain(error);
    if (judged.includes(entry)) count--;
    judged = judged.filter((other) => other !== entry);
    // A recording that was deleted meanwhile needs no verdict.
    if (error.status !== 404) hand.putBack(take);
    drawProgress();
  });
  count++;
  if (judged.push(entry) > UNDO_DEPTH) forget(judged.shift().take);
  $("problem").textContent = $("reported").textContent = "";
  hand.advance();
}

function undo() {
  const { take, body } = judged.pop();
  verdicts.send(take.id, body, { undo: true }).catch(complain);
  count--;
  hand.putBack(take);
}

async function report(reason) {
  try {
    await request(`/api/recordings/${hand.current.id}/prompt-reports`, { json: { reason } });
    $("reported").textContent = $("reported").dataset.thanks;
  } catch (error) {
    complain(error);
  }
}

desk.onsubmit = (event) => {
  event.preventDefault();
  judge(event.submitter.value);
};
$("undo").onclick = undo;
$("slower").onclick = () => player.stepSpeed(-1);
$("faster").onclick = () => player.stepSpeed(+1);
$("report").onclick = () => $("reporting").showModal();
$("reporting").onsubmit = ({ submitter }) => void (submitter.value && report(submitter.value));
$("help").onclick = () => $("guidelines").showModal();

// Enter must go on meaning the verdict, and not press again whatever was last clicked.
const refocus = () => document.activeElement.matches("button, [type=checkbox]") && desk.focus({ preventScroll: true });
desk.addEventListener("click", (event) => event.pointerType && refocus());
for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = refocus;

pressByKeys();
for (const sent of verdicts.resume()) sent.catch((error) => error.status === 404 || complain(error));
hand.refill();
