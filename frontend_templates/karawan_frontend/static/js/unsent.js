// Goes on sending the takes that wait on this phone, and says how many there are.
// A page gets it, with its words, by including the template recording/unsent.html.

import { audioOf, items } from "./recording/device.js";
import { discard, isOwn, isRefused, keepSending, outbox, retry } from "./recording/outbox.js";

// The takes of someone who has not signed in for this long are still kept, but no longer mentioned.
const GONE_AFTER_MS = 30 * 24 * 3600 * 1000;

const panel = document.getElementById("unsent");
const part = (name) => panel.querySelector(`[data-part="${name}"]`);
let hasSent = false;

async function draw() {
  const isWorthSaying = (take) => isOwn(take) || Date.now() - take.madeAt < GONE_AFTER_MS;
  const takes = (await items()).filter((item) => item.isTake && isWorthSaying(item));
  const own = takes.filter(isOwn);
  const waiting = own.filter((take) => !isRefused(take)).length;
  hasSent ||= waiting > 0;
  panel.classList.toggle("unseen", !hasSent && !takes.length);
  part("sent").hidden = !hasSent || own.length > 0;
  part("waiting").hidden = !waiting;
  part("waiting").classList.toggle("warn", Boolean(outbox.obstacle));
  part("count").textContent = waiting;
  for (const obstacle of ["network", "sign-in"]) part(obstacle).hidden = outbox.obstacle !== obstacle;
  part("others").hidden = own.length === takes.length;
  part("refused").replaceChildren(...own.filter(isRefused).map(refusal));
}

function refusal(take) {
  const note = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  const [problem, sentence] = note.querySelectorAll("bdi");
  const [again, download, remove] = note.querySelectorAll("button");
  problem.textContent = take.problem;
  sentence.textContent = take.fields.edited_text ?? take.fields.text;
  again.onclick = () => retry(take);
  download.onclick = async () => {
    const href = URL.createObjectURL(new Blob([await audioOf(take.id)], { type: take.type }));
    Object.assign(document.createElement("a"), { href, download: take.id }).click();
  };
  remove.onclick = () => confirm(remove.dataset.question) && discard(take);
  return note;
}

outbox.addEventListener("change", draw);
keepSending(panel.dataset.speakerId);
