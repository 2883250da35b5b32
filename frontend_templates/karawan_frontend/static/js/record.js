// The recording page. It is always at one step, and shows the elements whose `data-steps` name it.

import { pressByKeys } from "./keys.js";
import { Deck } from "./recording/deck.js";
import * as device from "./recording/device.js";
import { faultOf } from "./recording/faults.js";
import { offerTest } from "./recording/microphone-test.js";
import { capture, soundOf } from "./recording/microphone.js";
import { addSkip, addTake } from "./recording/outbox.js";
import { Trimmer } from "./recording/trimmer.js";
import { clearExplanation, explain, isHopeless } from "./recording/trouble.js";

const LONG_SENTENCE = 110;
const RECHECK_MS = 15_000;

const $ = (id) => document.getElementById(id);
const studio = $("studio");
const settings = JSON.parse(studio.dataset.settings);
const { speakerId, redo } = settings;
const draftKey = device.draftKey(speakerId, redo?.replaces);
const trimmer = new Trimmer($("trimmer"), (isPlaying) => $("play").setAttribute("aria-pressed", isPlaying));

let step, deck, stop;
// The sentence in hand: `offer` and `editedText`, and once it is recorded, `id`, `bytes` and `type`.
let take;

/** Three times what a slow reader needs, so that only a forgotten recorder meets it. */
const limitMs = (text) => Math.min(10_000 + 250 * text.replace(/\p{M}/gu, "").length, 120_000);
const clock = (ms) => new Date(ms).toISOString().slice(15, 19);
const textOf = ({ offer, editedText }) => editedText ?? offer.text;

function goTo(next, focused) {
  step = studio.dataset.step = next;
  for (const part of studio.querySelectorAll("[data-steps]")) part.hidden = !part.dataset.steps.split(" ").includes(step);
  $("varieties").disabled = !isIdle();
  $("problem").textContent = "";
  trimmer.pause();
  focused?.focus({ preventScroll: true });
}

function isIdle() {
  return !["opening", "recording", "stopping", "listening", "saving"].includes(step);
}

function showSentence() {
  // Writing the same words again would make a screen reader repeat them.
  if ($("sentence").textContent !== textOf(take)) $("sentence").textContent = textOf(take);
  $("sentence").classList.toggle("long", textOf(take).length > LONG_SENTENCE);
  $("edited").hidden = !take.editedText;
}

function showProgress() {
  const minutes = deck.recordedMs / 60_000;
  $("minutes").textContent = (Math.floor(10 * minutes) / 10).toFixed(1);
  $("goal").value = minutes;
  $("goal-reached").hidden = minutes < $("goal").max;
}

async function nextSentence(focused) {
  const asked = deck;
  const offer = redo?.offer ?? (await asked.draw());
  // While the server was slow to answer, the speaker may have changed mode and begun another sentence.
  if (deck !== asked) return;
  showProgress();
  if (!offer) return goTo(deck.state === "open" ? "finished" : deck.state);
  take = { offer };
  showSentence();
  goTo("ready", focused);
}

async function record() {
  const limit = limitMs(textOf(take));
  const onStart = (stopCapture) => {
    stop = stopCapture;
    goTo("recording");
  };
  const onTick = (elapsedMs, levelDb) => {
    $("level").value = levelDb;
    $("clock").textContent = `${clock(elapsedMs)} / ${clock(limit)}`;
  };
  clearExplanation();
  goTo("opening");
  try {
    const { file, sound, timedOut } = await capture({ ...settings, limitMs: limit, onStart, onTick });
    Object.assign(take, { id: crypto.randomUUID(), bytes: await file.arrayBuffer(), type: file.type, timedOut });
    // A phone that is short of memory closes a tab as soon as its owner looks at another app.
    await device.remember(draftKey, take);
    listen(sound);
  } catch (error) {
    goTo("ready");
    explain(error);
  }
}

function listen(sound) {
  trimmer.show(sound);
  goTo("listening", $(showFault() ? "again" : "save"));
}

function showFault() {
  const fault = faultOf(trimmer.kept, trimmer.sound.sampleRate, settings) ?? (take.timedOut ? "limit" : null);
  for (const note of $("faults").children) note.hidden = note.dataset.fault !== fault;
  return fault;
}

async function recordAgain() {
  goTo("ready", $("record"));
  await device.forget(draftKey);
}

async function save() {
  const { id, offer, editedText, bytes, type } = take;
  const fields = { ...offer, ...trimmer.trim, speaker_id: speakerId, edited_text: editedText, replaces: redo?.replaces };
  const durationMs = (1000 * trimmer.kept.length) / trimmer.sound.sampleRate;
  goTo("saving");
  try {
    await addTake(id, fields, bytes, { type, durationMs });
  } catch {
    goTo("listening");
    $("problem").textContent = $("problem").dataset.full;
    return;
  }
  await device.forget(draftKey);
  await moveOn(durationMs);
}

async function skip(reason) {
  goTo("loading");
  // Where neither the phone nor the network can take a skip, it holds until the page is closed.
  await addSkip({ ...take.offer, speaker_id: speakerId, reason }).catch(() => {});
  await moveOn(0);
}

async function moveOn(durationMs) {
  if (redo) return goTo("redone", $("back"));
  await deck.finish(take.offer, durationMs);
  if (!deck.first) goTo("loading");
  await nextSentence($("record"));
}

function edit(text) {
  const words = text.trim().replace(/\s+/g, " ");
  take.editedText = /[\p{L}\p{N}]/u.test(words) && words !== take.offer.text ? words : undefined;
  showSentence();
}

async function openDeck(variety) {
  const input = $("varieties").querySelector(`[value="${variety}"]`) ?? $("varieties").querySelector(":checked");
  input.checked = true;
  const opening = (deck = new Deck(speakerId, input.value));
  goTo("loading");
  await opening.open();
  return deck === opening;
}

/** Looks again whether there is something to read, and whether the same person is still signed in. */
async function recheck() {
  const isAtRest = () => isIdle() && step !== "loading";
  if (document.hidden || redo || !isAtRest()) return;
  await deck.refresh();
  if (isAtRest() && (step !== "ready" || !deck.prompts.length)) await nextSentence();
}

async function begin() {
  const draft = await device.recall(draftKey);
  const sound = draft && (await soundOf(new Blob([draft.bytes])).catch(() => null));
  const opening = openDeck(draft?.offer.variety ?? (await device.recall(`variety ${speakerId}`)));
  // A change of mode would pass the unsaved take over, and the next take would overwrite it.
  $("varieties").disabled = Boolean(sound);
  if (!(await opening)) return;
  if (!sound) return nextSentence();
  take = draft;
  showSentence();
  showProgress();
  listen(sound);
}

const at = (wanted, action) => () => step === wanted && action();

$("record").onclick = () => {
  if (step === "ready") return record();
  if (step !== "recording") return;
  goTo("stopping");
  stop();
};
$("play").onclick = at("listening", () => trimmer.toggle());
$("again").onclick = at("listening", recordAgain);
$("save").onclick = at("listening", save);
$("trimmer").onchange = showFault;
$("skip").onclick = at("ready", () => $("skipping").showModal());
$("skipping").onsubmit = ({ submitter }) => void (submitter.value && skip(submitter.value));
$("edit").onclick = at("ready", () => {
  $("wording").value = textOf(take);
  $("editing").showModal();
});
$("editing").onsubmit = ({ submitter }) => void (submitter.value && edit(submitter.value === "use" ? $("wording").value : ""));
$("varieties").onchange = async ({ target: { value } }) => {
  device.remember(`variety ${speakerId}`, value);
  if (await openDeck(value)) await nextSentence();
};

pressByKeys("header, details, #trouble, #unsent");
addEventListener("online", recheck);
document.addEventListener("visibilitychange", recheck);
setInterval(at("offline", recheck), RECHECK_MS);

offerTest($("microphone-test"), settings);
if (isHopeless) explain();
// Without a worker, as in a private window, the page works but does not reopen offline.
navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
begin();
