// The prompts that a speaker reads next, of which the phone keeps a copy for when it is offline.

import { requestJson } from "../http.js";
import * as device from "./device.js";
import { timeLimit } from "./outbox.js";

const SIZE = 60;
// Asking again after this many prompts soon brings in a lead's corrections, or a pause.
const FRESH_FOR = 5;
const SHORT_WAIT_MS = 3000;
const LONG_WAIT_MS = 30_000;

export class Deck {
  constructor(speakerId, variety) {
    Object.assign(this, { speakerId, variety, key: `deck ${speakerId} ${variety}` });
    // Besides the server's states: "signed_out", and "offline" when there may be prompts out of reach.
    this.state = "offline";
    this.prompts = [];
    this.recordedMs = 0;
    this.met = new Set();
    this.age = 0; // Prompts finished since the server was last asked.
  }

  async open() {
    Object.assign(this, await device.recall(this.key));
    await this.refresh(this.prompts.length ? SHORT_WAIT_MS : LONG_WAIT_MS);
  }

  /** Returns the next prompt, or nothing, in which case `state` says why. */
  async draw() {
    for (const id of await device.promptsMet(this.speakerId)) this.met.add(id);
    if (!this.first && this.age) await this.refresh();
    else if (this.age >= FRESH_FOR) this.refresh();
    return this.first;
  }

  /** Notes that a prompt has been read, or skipped. */
  async finish(offer, durationMs = 0) {
    this.met.add(offer.prompt_id);
    this.recordedMs += durationMs;
    this.age++;
    await this.#store();
  }

  async refresh(waitMs = LONG_WAIT_MS) {
    this.age = 0;
    try {
      const url = `/api/prompts/next?variety=${this.variety}&limit=${SIZE}`;
      const answer = await requestJson(url, { signal: timeLimit(waitMs) });
      if (answer.speaker_id !== this.speakerId) return this.#close("signed_out");
      const unsent = (await device.items()).filter((item) => item.fields.speaker_id === this.speakerId);
      this.recordedMs = unsent.reduce((sum, item) => sum + (item.durationMs ?? 0), answer.recorded_ms);
      this.prompts = answer.prompts;
      // A full answer can consist of prompts whose takes are still on their way.
      this.state = answer.prompts.length === SIZE ? "offline" : answer.state;
      await this.#store();
    } catch ({ status }) {
      if ([401, 403].includes(status)) this.#close("signed_out");
      else if (this.state === "open") this.state = "offline";
    }
  }

  get first() {
    return this.prompts.find((offer) => !this.met.has(offer.prompt_id));
  }

  #close(state) {
    Object.assign(this, { state, prompts: [] });
  }

  #store() {
    const { state, prompts, recordedMs } = this;
    return state === "signed_out" || device.remember(this.key, { state, prompts, recordedMs });
  }
}
