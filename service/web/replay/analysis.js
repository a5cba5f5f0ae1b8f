// Where the game was lost: the chances over time, and each seat's worst moves.
// `cardfold analyse` tells the same, in cardfold/cli/analyse.py.

import { ignoring, request } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { Problem, announce } from "../lib/notices.js";
import { counted, percent } from "../lib/words.js";
import { isMove } from "../table/position.js";
import { isHeadline, tell } from "../table/story.js";
import { lineChart } from "./chart.js";

const WORST = 3; // moves of each seat
const LEAST_LOSS = 0.01;
const HOW_TO_READ =
  "The dots on the chart, worst first. The chart sees every hand, but these chances to win use only what the mover could see, so they differ.";

const chance = (share) => percent(share, 0);
const option = (move, share) => `${Object.values(move).flat().join(" ").trim()} (${chance(share)})`;
const setupOf = ({ game, seed, deal, options, layout }) =>
  JSON.stringify([game, seed ?? "", deal, options, layout]);

/** The address keeps the analysis's id, so that a reload or a shared link only reads it. */
export class AnalysisPanel {
  #status = h("p.quiet");
  #chart;
  #worst = [];

  /** `screen` is the replay's: its `record`, `timeline`, `query` and `labels`, and ways to move it. */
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

  /** For the table, just before one of the worst moves. */
  note(seq, viewer) {
    const judged = this.#worst.find((move) => move.seq === seq + 1 && move.seat === viewer);
    return judged && h("div.note", { tabindex: -1, role: "note" }, this.#explain(judged));
  }

  async #analyse() {
    const hadFocus = this.element.contains(document.activeElement);
    this.#status.textContent = "Waiting for a worker…";
    this.element.replaceChildren(this.#status);
    try {
      this.#show((await this.#known()) ?? (await this.#finished(await this.#queue())));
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

  /** The moves of the one in the address, unless it is gone, was stopped, or is of another game. */
  async #known() {
    const id = this.screen.query.get("analysis");
    const found = /^\w{32}$/.test(id) && (await this.#get(id).catch(ignoring("not_found")));
    const { events } = this.screen.timeline;
    const made = this.screen.timeline.moveSeqs().map((seq) => events[seq - 1]);
    if (!found || ["cancelled", "failed"].includes(found.status)) return null;
    if (setupOf(found) !== setupOf(events[0]) || found.total_moves !== made.length) return null;
    const judged = await this.#finished(found);
    const isAsMade = ({ seat, move }, n) =>
      seat === made[n].seat &&
      Object.entries(move).every(
        ([name, it]) => name === "type" || `${made[n][name] ?? it}` === `${it}`,
      );
    return judged.every(isAsMade) ? judged : null;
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
    const { timeline, labels, you } = this.screen;
    const seqs = timeline.moveSeqs();
    const samples = judged.map((move, n) => ({
      ...move,
      number: n + 1,
      seq: seqs[n],
      values: move.chances,
    }));
    const mistakes = samples
      .filter(({ loss }) => loss >= LEAST_LOSS)
      .sort((a, b) => b.loss - a.loss);
    const worstOf = (seat) => mistakes.filter((move) => move.seat === seat).slice(0, WORST);
    const seats = [...labels.keys()].sort((a, b) => (b === you) - (a === you));
    const marks = (this.#worst = seats.flatMap(worstOf));
    const label = "Chances to win, with the cards open";
    this.#chart = lineChart(this.screen, { label, samples, top: 1, spell: chance, marks });
    const ofSeat = (seat) => {
      const rows = worstOf(seat).map((move) => this.#row(move));
      const list = h(
        "ul.rows",
        rows.length ? rows : h("li.quiet", "No move lost even one percentage point."),
      );
      return h("section", { "data-seat": seat }, h("h3", h("bdi", labels[seat])), list);
    };
    this.element.replaceChildren(
      this.#chart.element,
      h("header", h("h2", "Worst moves"), h("small", HOW_TO_READ)),
      h("div.mistakes", seats.map(ofSeat)),
    );
  }

  #row(judged) {
    const { number, seq, seat } = judged;
    const jump = () => this.screen.jump(seq - 1, seat);
    const go = button("Go there", jump, { "aria-label": `Go there: move ${number}` });
    return h("li", h("div", this.#explain(judged)), go);
  }

  #explain(judged) {
    const { number, seq, move, loss, options } = judged;
    const [best] = options;
    const lost = parseInt(chance(best.chance)) - parseInt(chance(best.chance - loss));
    return [
      h("b", `${this.screen.timeline.stageAt(seq)}: ${counted(lost, "percentage point")} lost`),
      h("span", `Move ${number}: ${option(move, best.chance - loss)}`),
      h("span", `Better: ${option(best.move, best.chance)}`),
      h("small", this.#sequel(judged)),
    ];
  }

  /** What came of a move, unless the record stops first. */
  #sequel(judged) {
    const { timeline } = this.screen;
    for (let seq = judged.seq; seq <= timeline.last; seq++) {
      const scene = this.screen.look(timeline.at(seq), null);
      if (isHeadline(scene) && !isMove(scene.game, scene.event))
        return scene.rules.sequel?.(scene, judged) ?? tell(scene);
    }
  }
}
