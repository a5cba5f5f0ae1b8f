// What happened, newest first. A game can have 60,000 events, so the oldest wait to be asked for.

import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { isHeadline, tell } from "./story.js";

export class Log {
  #list = h("ol", { "aria-label": "What happened, newest first" });
  #more = button("Show what came before", () => this.#showEarlier());
  #after = 0;
  #until = 0;

  /** `scenesOf(after, until)` gives those of some events, or for earlier ones, a promise of them. */
  constructor(span, scenesOf) {
    Object.assign(this, { span, scenesOf });
    const log = h("div.log", { tabindex: 0 }, this.#list, this.#more);
    this.element = h("section.panel", h("h2", "What happened"), log);
  }

  draw(seq, isAfresh) {
    if (isAfresh || seq > this.#until + this.span) {
      this.#list.replaceChildren();
      this.#after = this.#until = Math.max(0, seq - this.span);
    }
    this.#list.prepend(...lines(this.scenesOf(this.#until, seq)));
    this.#until = seq;
    this.#more.hidden = this.#after < 2; // the first event has no sentence
  }

  async #showEarlier() {
    const [after, until] = [Math.max(0, this.#after - this.span), this.#after];
    const scenes = await this.scenesOf(after, until);
    if (until !== this.#after) return;
    this.#after = after;
    this.#list.append(...lines(scenes));
    this.#more.parentNode.focus();
    this.draw(this.#until);
  }
}

function lines(scenes) {
  return scenes.toReversed().flatMap((scene) => {
    const sentence = tell(scene);
    return sentence ? h("li", { class: { headline: isHeadline(scene) } }, sentence) : [];
  });
}
