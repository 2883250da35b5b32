// Sending takes and skips. An item leaves the phone only when the server has acknowledged it.

import { request, requestJson } from "../http.js";
import * as device from "./device.js";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
const PATIENCE_MS = 20_000;
const SLOWEST_BYTES_PER_MS = 1;
const MOST_REFUSALS = 3;

const failures = new Map();
let speakerId, mergedIds, sending, sendAgain, timer;
let pauseMs = FIRST_PAUSE_MS;

/** Fires "change". Its `obstacle` is why sending has stopped: "network", "sign-in" or null. */
export const outbox = Object.assign(new EventTarget(), { obstacle: null });

/** Whether the server has turned an item down so often that only its speaker can decide what to do. */
export const isRefused = (item) => item.refusals >= MOST_REFUSALS;

export const isOwn = ({ fields }) => [speakerId, ...(mergedIds ?? [])].includes(fields.speaker_id);

/** Sends this speaker's items, now and whenever there is a new chance. */
export function keepSending(id) {
  speakerId = id;
  addEventListener("online", send);
  document.addEventListener("visibilitychange", () => document.hidden || send());
  send();
}

/** Returns once the take is safe: on the phone or, where the phone has no room, on the server. */
export async function addTake(id, fields, bytes, details) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  // Without this, a browser that is short of room may evict takes. Firefox asks the speaker, so it can hang.
  navigator.storage?.persist?.();
  await add({ id, isTake: true, fields: { ...fields, sha256, size: bytes.byteLength }, ...details }, bytes);
}

export function addSkip(fields) {
  return add({ id: `skip ${fields.speaker_id} ${fields.prompt_id}`, isTake: false, fields });
}

export async function retry(item) {
  await device.updateItem({ ...item, refusals: MOST_REFUSALS - 1 });
  send();
}

export async function discard(item) {
  await device.removeItem(item.id);
  announce(outbox.obstacle);
}

async function add(item, bytes) {
  await device.addItem({ ...item, madeAt: Date.now(), refusals: 0 }, bytes).catch(() => deliver(item, bytes));
  send();
}

async function send() {
  announce(outbox.obstacle);
  sendAgain = true;
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  while (sendAgain) {
    sendAgain = false;
    announce(await sendAll().catch(() => "network"));
  }
  sending = false;
  if (outbox.obstacle === "network") {
    timer = setTimeout(send, pauseMs);
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
  }
}

/** Returns the obstacle that stopped it, if one did. */
async function sendAll() {
  const items = await device.items();
  // What looks like someone else's may be from a second account that has been merged into this one.
  if (speakerId && !mergedIds && !items.every(isOwn)) {
    const ids = await requestJson("/api/speaker-ids", { signal: timeLimit(PATIENCE_MS) }).catch(() => []);
    if (ids.includes(speakerId)) mergedIds = ids;
  }
  const due = items.filter((item) => isOwn(item) && !isRefused(item));
  // One that keeps failing goes to the back, so that it cannot hold up the rest.
  const failed = (item) => failures.get(item.id) ?? 0;
  due.sort((a, b) => failed(a) - failed(b) || a.madeAt - b.madeAt);
  for (const item of due) {
    const bytes = await device.audioOf(item.id);
    if (item.isTake && !bytes) continue; // Another tab has sent it.
    try {
      await deliver(item, bytes);
    } catch ({ status, message }) {
      if ([401, 403].includes(status)) return "sign-in";
      failures.set(item.id, failed(item) + 1);
      if (![400, 409, 413, 422].includes(status)) return "network";
      if (item.isTake) {
        await device.updateItem({ ...item, refusals: item.refusals + 1, problem: message });
        sendAgain = true;
        continue;
      }
    }
    await device.removeItem(item.id);
    pauseMs = FIRST_PAUSE_MS;
    announce(null);
  }
  return null;
}

async function deliver({ id, isTake, fields }, bytes) {
  // On a dying connection a request neither ends nor fails.
  const signal = timeLimit(PATIENCE_MS + (bytes?.byteLength ?? 0) / SLOWEST_BYTES_PER_MS);
  if (!isTake) return request("/api/skips", { json: fields, signal });
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value != null) body.append(name, value);
  body.append("audio", new Blob([bytes]));
  return requestJson(`/api/takes/${id}`, { method: "PUT", body, signal });
}

function announce(obstacle) {
  outbox.obstacle = obstacle;
  outbox.dispatchEvent(new Event("change"));
}

/** `AbortSignal.timeout`, which the browsers of older phones lack. */
export function timeLimit(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}
