// Sends requests one by one, behind the reviewer's back, and outlasts a lost connection.
// The server counts a repeated verdict once, so a request whose answer was lost is simply sent again.

import { requestJson } from "../http.js";

const PATIENCE_MS = 20_000;
const RETRY_MS = 2_000;

/** Repeats `action` until the server answers it, and tells `onDelay` each time that it could not. */
export async function persistently(action, onDelay = () => {}) {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      // A body that breaks off midway fails with no status.
      if (error.status && error.status < 502) throw error;
      onDelay();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

export class Outbox {
  /** The ids of recordings whose verdict or undo has not been answered. */
  unsent = [];
  delayed = false;
  #last = Promise.resolve();

  constructor(onChange) {
    this.onChange = onChange;
    addEventListener("beforeunload", (event) => this.unsent.length && event.preventDefault());
  }

  /** Runs `action(post)` after all earlier ones. `id` names the recording that it changes, if any. */
  add(action, id) {
    if (id) this.unsent.push(id);
    const post = (url, json = {}) => requestJson(url, { json, signal: AbortSignal.timeout(PATIENCE_MS) });
    const done = this.#last
      .then(() => persistently(() => action(post), () => this.#note(true)))
      .finally(() => {
        if (id) this.unsent.shift();
        this.#note(false);
      });
    this.#last = done.catch(() => {});
    return done;
  }

  #note(delayed) {
    this.delayed = delayed;
    this.onChange();
  }
}
