// Moving through a replay: the slider, the buttons and their keys.

import { h, svg } from "../lib/dom.js";
import { figure } from "../lib/words.js";
import { pauseAfter } from "../table/pace.js";

const FIELDS = "select, input:not([type=range])";
const ICONS = {
  first: "M5 5h2.5v14H5zm14 0v14L8.5 12z",
  back: "m15.5 4 2 2-6 6 6 6-2 2-8-8z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  forward: "m8.5 4-2 2 6 6-6 6 2 2 8-8z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
};

export class Transport {
  #timer = null;

  constructor(timeline, at, onMove, signal) {
    const { first, last } = timeline;
    Object.assign(this, { timeline, onMove });
    this.slider = h("input", { type: "range", min: first, max: last, "aria-label": "Position" });
    this.slider.value = at;
    this.slider.oninput = () => this.seek(this.at);
    this.counter = h("span.counter", { "aria-hidden": true });
    this.actions = {
      Home: () => this.seek(first),
      ArrowLeft: () => this.seek(this.at - 1),
      " ": () => (this.isPlaying ? this.seek(this.at) : this.#play()),
      ArrowRight: () => this.seek(this.at + 1),
      End: () => this.seek(last),
    };
    this.playButton = iconButton("play", "Play", this.actions[" "]);
    this.playButton.classList.add("primary");
    this.element = h("div.transport.panel", this.#buttons(), this.slider, this.counter);
    this.#label();
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get at() {
    return this.slider.valueAsNumber;
  }

  get isPlaying() {
    return this.#timer !== null;
  }

  /** Go there and stop. */
  seek(seq) {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#show(seq);
  }

  #play() {
    const { events, end, first, last } = this.timeline;
    const seq = this.at === last ? first : this.at + 1;
    const pause = pauseAfter(end.game, events[seq - 1]);
    this.#timer = seq < last ? setTimeout(() => this.#play(), pause) : null;
    this.#show(seq);
  }

  #show(seq) {
    this.slider.value = seq; // which keeps it in range
    this.#label();
    this.onMove();
  }

  #label() {
    this.counter.textContent = `${figure(this.at)} / ${figure(this.timeline.last)}`;
    this.playButton.ariaLabel = this.playButton.title = this.isPlaying ? "Pause" : "Play";
    this.playButton
      .querySelector("path")
      .setAttribute("d", ICONS[this.isPlaying ? "pause" : "play"]);
  }

  #buttons() {
    return h(
      "div.row",
      iconButton("first", "To the deal", this.actions.Home),
      iconButton("back", "Step back", this.actions.ArrowLeft),
      this.playButton,
      iconButton("forward", "Step forward", this.actions.ArrowRight),
      iconButton("last", "To the end", this.actions.End),
    );
  }

  /** The keys work anywhere on the screen, unless a control has its own use for them. */
  #onKey(event) {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const taken = key === " " ? `${FIELDS}, button, summary` : FIELDS;
    if (!(key in this.actions) || altKey || ctrlKey || metaKey || target.matches(taken)) return;
    event.preventDefault();
    this.actions[key]();
  }
}

function iconButton(icon, label, onclick) {
  const drawing = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  return h("button.icon", { onclick, "aria-label": label, title: label }, drawing);
}
