// Cards, points or chances over time, a line for each seat, with a cursor at the position shown.

import { moduleOf } from "../games/index.js";
import { h, svg, update } from "../lib/dom.js";
import { playerNames } from "../lib/names.js";

const MOST_POINTS = 500;

/** Unless the cards are `open`, it charts only what every seat could see. */
export function timeChart(timeline, open, onSeek) {
  const { MEASURE, OPEN_MEASURE = MEASURE } = moduleOf(timeline.end.game);
  const { label } = open ? OPEN_MEASURE : MEASURE;
  const samples = timeline.samples.map((s) => ({ seq: s.seq, values: open ? s.open : s.seen }));
  const top = samples.reduce((most, { values }) => Math.max(most, ...values), 1);
  return lineChart(timeline, { label, samples, top }, onSeek);
}

/** `samples` are `{seq, values}`, with a value for each seat from 0 to `top`. */
export function lineChart({ first, last, end }, { label, samples, top, spell = String }, onSeek) {
  const across = (seq) => (100 * (seq - first)) / Math.max(1, last - first);
  const stride = Math.ceil(samples.length / MOST_POINTS);
  const drawn = samples.filter((_, index) => index % stride === 0 || index === samples.length - 1);
  const lines = end.players.map((_, seat) => {
    const points = drawn.map(({ seq, values }) => [across(seq), 100 - (100 * values[seat]) / top]);
    return svg("polyline", { "data-seat": seat, points: points.join(" ") });
  });
  const cursor = svg("line.cursor", { y1: 0, y2: 100 });
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  const plot = svg(
    "svg.plot",
    { ...box, role: "img", "aria-label": `${label}, over time` },
    lines,
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = ({ buttons, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    if (buttons) onSeek(Math.round(first + ((last - first) * (clientX - left)) / width));
  };
  const legend = h("ul.legend");

  function draw(seq) {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(seq));
    const { values } = samples.findLast((sample) => sample.seq <= seq) ?? {};
    const entry = (name, seat) =>
      h("li", { "data-seat": seat }, h("bdi", name), " ", h("b", values && spell(values[seat])));
    update(legend, playerNames(end.players).map(entry));
  }

  const axis = h("div.y-axis", { "aria-hidden": true }, h("span", spell(top)), h("span", 0));
  return { draw, element: h("div", h("h2", label), h("div.chart", axis, plot), legend) };
}
