// Where the game was lost: the chances over time, and each seat's worst moves.
// `cardfold analyse` tells the same, in cardfold/cli/commentary.py.

import { ignoring, request } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { playerNames } from "../lib/names.js";
import { Problem, announce } from "../lib/notices.js";
import { percent } from "../lib/words.js";
import { lineChart } from "./chart.js";

const WORST = 3; // moves of each seat
const LEAST_LOSS = 0.01;
const HOW_TO_READ =
  "With the chance that each left, by what its seat could see. Go to one, and play on from there.";

const chance = (share) => percent(share, 0);
const option = (move, share) => `${Object.values(move).flat().join(" ")} (${chance(share)})`;

/** The address keeps the analysis's id, so that a reload or a shared link only reads it. */
export class AnalysisPanel {
  #status = h("p.quiet");
  #chart;

  /** `screen` is the replay's: its `record`, `timeline` and `query`, with `jump` and `refresh`. */
  constructor(screen, signal) {
    Object.assign(this, { screen, signal });
    const start = button("Analyse", () => this.#analyse());
    this.element = h("section.panel.stack.analysis", { "aria-label": "Analysis" });
    this.offer = [h("p.quiet", "See each seat’s chances, and where the game was lost."), start];
    this.element.append(...this.offer);
    if (screen.query.has("analysis")) start.click();
  }

  draw(seq) {
    this.#chart?.draw(seq);
  }

  async #analyse() {
    const hadFocus = this.element.contains(document.activeElement);
    this.#status.textContent = "Waiting for a worker…";
    this.element.replaceChildren(this.#status);
    try {
      this.#show(await this.#finished((await this.#known()) ?? (await this.#queue())));
      announce("The analysis is ready.");
    } catch (error) {
      this.screen.query.delete("analysis");
      this.element.replaceChildren(...this.offer);
      throw error;
    } finally {
      if (!this.signal.aborted) this.screen.refresh();
    }
    if (hadFocus && document.activeElement === document.body)
      this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** The one in the address, unless it is gone, was stopped, or is of another game. */
  async #known() {
    const id = this.screen.query.get("analysis");
    const found = /^\w{32}$/.test(id) && (await this.#get(id).catch(ignoring("not_found")));
    const { game, moves } = this.screen.record;
    const fits =
      found?.game === game &&
      found.total_moves === moves.length &&
      !["cancelled", "failed"].includes(found.status);
    return fits ? found : null;
  }

  async #queue() {
    const queued = await request("v1/analyses", { body: this.screen.record, signal: this.signal });
    this.screen.query.set("analysis", queued.id);
    this.screen.refresh();
    this.element.scrollIntoView({ block: "nearest" }); // on a phone, it is far below the table
    return queued;
  }

  #get(id, seconds = 0) {
    return request(`v1/analyses/${id}?wait=${seconds}`, { signal: this.signal, seconds });
  }

  async #finished(analysis) {
    while (["queued", "running"].includes(analysis.status)) {
      const { id, status, moves, total_moves } = analysis;
      if (status === "running")
        this.#status.textContent = `Judged ${moves.length} of ${total_moves} moves…`;
      analysis = await this.#get(id, 1);
    }
    if (analysis.status === "finished") return analysis.moves;
    throw new Problem(`The analysis was stopped. ${analysis.error ?? ""}`);
  }

  #show(judged) {
    const { timeline, transport } = this.screen;
    const seqs = timeline.moveSeqs();
    const moves = judged.map((move, index) => ({ ...move, number: index + 1, seq: seqs[index] }));
    const samples = moves.map(({ seq, chances }) => ({ seq, values: chances }));
    const label = "Chances to win, with the cards open";
    const seek = (seq) => transport.seek(seq);
    this.#chart = lineChart(timeline, { label, samples, top: 1, spell: chance }, seek);
    const ofSeat = (name, seat) => {
      const worst = moves
        .filter((move) => move.seat === seat && move.loss >= LEAST_LOSS)
        .sort((a, b) => b.loss - a.loss)
        .slice(0, WORST);
      const rows = worst.length
        ? worst.map((move) => this.#mistake(move))
        : h("li.quiet", "No move lost even 1 point.");
      return h("section", { "data-seat": seat }, h("h3", h("bdi", name)), h("ul.rows", rows));
    };
    this.element.replaceChildren(
      this.#chart.element,
      h("header", h("h2", "Worst moves"), h("small", HOW_TO_READ)),
      h("div.mistakes", playerNames(timeline.end.players).map(ofSeat)),
    );
  }

  #mistake({ number, seq, seat, move, loss, options: [best] }) {
    const text = h(
      "div",
      h("span", `Move ${number}: ${option(move, best.chance - loss)}`),
      h("small", `Better: ${option(best.move, best.chance)}`),
    );
    const jump = () => this.screen.jump(seq - 1, seat);
    return h("li", text, button("Go there", jump, { "aria-label": `Go there: move ${number}` }));
  }
}
