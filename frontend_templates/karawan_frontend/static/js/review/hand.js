// The recordings that this reviewer holds: the one on the desk, and the next few with their sound.

import { request } from "../http.js";
import { decodeAudio } from "../waveform.js";
import { persistently } from "./outbox.js";

const SIZE = 5;
const DOWNLOAD_MS = 120_000;
const LOOK_AGAIN_MS = 15_000;

export class Hand {
  takes = [];
  /** Whether the last claim found nothing more. */
  exhausted = false;
  #claimWaits = false;
  #downloads = Promise.resolve();

  constructor(claimUrl, outbox, { onChange, onError }) {
    Object.assign(this, { claimUrl, outbox, onChange, onError });
    // Leases lapse while the reviewer is away, and others should not wait for those of a closed page.
    addEventListener("focus", () => this.refill());
    addEventListener("pageshow", ({ persisted }) => persisted && this.refill());
    addEventListener("pagehide", () => {
      const json = { holding: this.takes.map(({ id }) => id) };
      request("/api/reviews/release", { json, keepalive: true }).catch(() => {});
    });
    setInterval(() => this.takes.length || document.hidden || this.refill(), LOOK_AGAIN_MS);
  }

  get current() {
    return this.takes[0];
  }

  advance() {
    this.takes.shift();
    this.onChange();
    this.refill();
  }

  putBack(take) {
    this.takes = [take, ...this.takes.filter(({ id }) => id !== take.id)];
    this.onChange();
  }

  /** Claims go through the outbox, so the server has seen every verdict that came before. */
  refill() {
    if (this.#claimWaits) return;
    this.#claimWaits = true;
    this.outbox.add((post) => this.#claim(post)).catch(this.onError);
  }

  async #claim(post) {
    this.#claimWaits = false;
    const count = Math.max(SIZE - this.takes.length, 0);
    const holding = [...this.takes.map(({ id }) => id), ...this.outbox.unsent];
    const { recordings, lost } = await post(this.claimUrl, { count, holding });
    this.takes = this.takes.filter(({ id }) => !lost.includes(id) || this.outbox.unsent.includes(id));
    for (const take of recordings) {
      // One at a time, so that a slow link spends itself on the sound that is needed first.
      this.#downloads = this.#downloads.then(() => download(take)).then(this.onChange);
      this.takes.push(take);
    }
    this.exhausted = recordings.length < count;
    this.onChange();
    if (!this.takes.length && !this.exhausted) this.refill();
  }
}

/** Gives a take its `audio` and `samples`, or else a `problem`. */
async function download(take) {
  try {
    // A download that stalls would hold up every later one.
    const patiently = () => request(take.audio_url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
    const blob = await persistently(async () => (await patiently()).blob());
    take.samples = (await decodeAudio(await blob.arrayBuffer())).getChannelData(0);
    take.audio = new Audio(URL.createObjectURL(blob));
  } catch (error) {
    take.problem = error.message;
  }
}

export function forget(take) {
  if (take.audio) URL.revokeObjectURL(take.audio.src);
}
