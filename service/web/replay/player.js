// The screen of a replay.

import { button, field, saveJson, select, shareField } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { seatLabels } from "../lib/names.js";
import { Problem, announce } from "../lib/notices.js";
import { grid, usualBot } from "../lib/setup-fields.js";
import { guest, me, startGame } from "../play/start.js";
import { felt } from "../table/felt.js";
import { Log } from "../table/log.js";
import { paceField } from "../table/pace.js";
import { rulesPanel } from "../table/panels.js";
import { canFold } from "../table/position.js";
import { sceneOf } from "../table/scene.js";
import { tell } from "../table/story.js";
import { AnalysisPanel } from "./analysis.js";
import { timeChart } from "./chart.js";
import { FetchedPositions } from "./fetched-positions.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const RECENT = 16; // events, among which the last headline is
const LOGGED = 100; // events, at first
const SETTLE_MS = 200; // browsers limit how often the address may change

export const replayScreen = (source) => async (visit) => {
  return new ReplayScreen(await source(visit), visit).element;
};

class ReplayScreen {
  #table = h("div");
  #chart = h("section.panel");
  #actions = h("div.row");
  #log = new Log(LOGGED, (after, until) => this.#scenes(until, until - after));
  #link = h("input");
  #charts = [];
  #analysis;
  #fetched;
  #settling;

  constructor({ events, record, fetchView, you }, { query, rules, signal }) {
    const timeline = new Timeline(events);
    const labels = seatLabels(timeline.end.players, you);
    Object.assign(this, { timeline, record, query, you, labels, rules: rules.get(record.game) });
    const [at, seat] = [parseInt(query.get("at")) || timeline.first, query.get("seat")];
    if (seat && !labels[parseInt(seat)]) throw new Problem(`This game has no seat “${seat}”.`);
    this.transport = new Transport(timeline, at, () => this.refresh(), signal);
    if (canFold(record.game)) this.#charts = [true, false].map((open) => timeChart(this, open));
    else this.#fetched = new FetchedPositions(fetchView, () => this.#draw());
    const seats = labels.map((name, seat) => [seat, `As ${name === "You" ? "you" : name}`]);
    const onchange = () => this.refresh();
    this.eyes = select([["", "All cards open"], ...seats], parseInt(seat), { onchange });
    if (this.rules.analysable && record.moves?.length)
      this.#analysis = new AnalysisPanel(this, signal);
    this.element = h(
      "div.room.replay",
      h("h1.unseen", `${this.rules.name}: replay`),
      h("div", this.#warning(), this.#table, this.transport.element),
      h(
        "aside.stack",
        this.#settings(),
        this.#analysis?.element,
        this.#chart,
        this.#log.element,
        rulesPanel(this.rules, timeline.end, false),
      ),
    );
    this.#draw();
    signal.addEventListener("abort", () => clearTimeout(this.#settling));
  }

  /** Look at a moment from a seat, which is then the one to play on with. */
  jump(seq, seat) {
    this.eyes.value = seat;
    this.transport.seek(seq);
    this.#table.querySelector(".note").focus({ preventScroll: true });
    this.#table.scrollIntoView();
  }

  #warning() {
    if (!this.record.result || this.timeline.end.result) return null;
    const text =
      "This record has a result, but its moves stop before the game ends. Some are missing.";
    return h("p.warning", { role: "note" }, text);
  }

  #settings() {
    const { seed, deal } = this.record;
    return h(
      "section.panel.stack",
      h(
        "header",
        h("h2", this.rules.name),
        h("small.seed", `Deal ${deal} of the seed `, h("bdi", `“${seed}”`)),
      ),
      grid(field("View", this.eyes), paceField()),
      shareField("Link to this moment", this.#link),
      this.#actions,
    );
  }

  refresh() {
    const sentence = this.#draw();
    const hash = location.hash;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      if (location.hash === hash) history.replaceState(null, "", this.#link.value);
      if (document.activeElement !== this.transport.slider) announce(sentence);
    }, SETTLE_MS);
  }

  get #viewer() {
    return this.eyes.value ? Number(this.eyes.value) : null;
  }

  look(position, viewer = this.#viewer) {
    return sceneOf(position, { viewer, you: this.you, open: viewer === null });
  }

  #scenes(until, count) {
    const positions = count ? this.timeline.leadingTo(until, count) : [];
    return positions.map((position) => this.look(position));
  }

  /** Returns what just happened. */
  #draw() {
    const { at, slider, isPlaying } = this.transport;
    const [viewer, scenes] = [this.#viewer, this.#scenes(at, RECENT)];
    if (this.#fetched) scenes.push(this.look(this.#fetched.complete(scenes.pop(), viewer)));
    update(this.#table, felt(scenes, { note: this.#analysis?.note(at, viewer) }));
    this.#log.draw(at, true);
    update(this.#actions, this.#playOnButton(scenes.at(-1)), this.#saveButton());
    this.element.classList.toggle("playing", isPlaying);
    this.#drawChart(this.#charts[viewer === null ? 0 : 1], at);
    this.#analysis?.draw(at);
    this.#link.value = this.#address(at, viewer);
    return (slider.ariaValueText = tell(scenes.at(-1)));
  }

  #drawChart(chart, at) {
    if (chart && !this.#chart.contains(chart.element)) this.#chart.replaceChildren(chart.element);
    chart?.draw(at);
  }

  /** It ends in a number, as the last marks of a seed would be taken for a sentence's. */
  #address(at, viewer) {
    for (const name of ["at", "seat"]) this.query.delete(name);
    this.query.set("at", at);
    if (viewer !== null) this.query.set("seat", viewer);
    return `${location.origin}${location.pathname}${location.hash.split("?")[0]}?${this.query}`;
  }

  #saveButton() {
    return button("Save the record", () => saveJson(`${this.record.game}.json`, this.record));
  }

  /** One takes the seat that one looks from, or with open cards the next to move. */
  #playOnButton({ seq, viewer, to_move, name }) {
    if (!this.rules.choices) return null;
    const { result, ...record } = this.record;
    const moves = record.moves?.slice(0, this.timeline.movesUntil(seq)) ?? [];
    const isOver = this.timeline.end.result && moves.length === record.moves.length;
    const own = viewer ?? to_move[0] ?? 0;
    const players = record.players.map((player, seat) => {
      if (seat === own) return me();
      return this.rules.bots.includes(player.kind) ? player : guest(seat, usualBot(this.rules));
    });
    const playOn = !isOver && (() => startGame({ ...record, players, moves }));
    const attributes = { class: { primary: true }, title: `In the seat of ${name(own)}` };
    return button("Play on from here", playOn, attributes);
  }
}
