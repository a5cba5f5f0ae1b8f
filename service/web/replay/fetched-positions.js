// The positions of a game that the page cannot fold. The API gives them one at a time.

import { withView } from "../table/position.js";

export class FetchedPositions {
  #views = new Map();
  #isFetching = false;
  #shown = { state: null, to_move: [], viewer: null };

  constructor(fetchView, onArrival) {
    Object.assign(this, { fetchView, onArrival });
  }

  /** The position with its state. Until that has come, the last one stands in for it. */
  complete(position, viewer) {
    const query = `at=${position.seq}${viewer === null ? "" : `&seat=${viewer}`}`;
    if (this.#views.has(query)) this.#shown = { ...this.#views.get(query), viewer };
    else if (!this.#isFetching) this.#fetch(query);
    return this.#shown.viewer === viewer ? withView(position, this.#shown) : position;
  }

  async #fetch(query) {
    this.#isFetching = true;
    try {
      this.#views.set(query, await this.fetchView(query));
    } finally {
      this.#isFetching = false;
    }
    this.onArrival();
  }
}
