// Verdicts on their way to the server. Each stays on the device, under its reviewer, until it is answered.

export class Verdicts {
  #prefix;

  constructor(reviewerId, outbox) {
    this.#prefix = `verdict ${reviewerId} `;
    this.outbox = outbox;
  }

  /** Sends a verdict, or with `undo` takes it back. Only a recording's latest wish is kept. */
  send(id, verdict, { undo = false } = {}) {
    const wish = JSON.stringify({ verdict, undo });
    try {
      localStorage[this.#prefix + id] = wish;
    } catch {
      // A device that is full can still review, for as long as the page is open.
    }
    return this.outbox.add((post) => this.#deliver(post, id, wish), id);
  }

  /** Sends what this reviewer's closed pages left behind, and returns a promise for each. */
  resume() {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix)).map((key) => {
      const id = key.slice(this.#prefix.length);
      // Another tab may have sent it by now.
      return this.outbox.add((post) => localStorage[key] && this.#deliver(post, id, localStorage[key]), id);
    });
  }

  async #deliver(post, id, wish) {
    const { verdict, undo } = JSON.parse(wish);
    const settle = () => localStorage[this.#prefix + id] === wish && delete localStorage[this.#prefix + id];
    try {
      // A repeat changes nothing, and answers with the id that an undo needs.
      const { verdict_id: verdictId } = await post(`/api/recordings/${id}/verdicts`, verdict);
      if (undo) await post(`/api/verdicts/${verdictId}/undo`);
      settle();
    } catch (error) {
      // Being signed out, or a fault of the server's, says nothing against the verdict.
      if (error.status > 401 && error.status < 500) settle();
      throw error;
    }
  }
}
