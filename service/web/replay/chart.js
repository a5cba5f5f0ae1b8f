// Cards, points or chances over time, a line for each seat, with a cursor at the position shown.

import { moduleOf } from "../games/index.js";
import { h, svg, update } from "../lib/dom.js";
import { figure } from "../lib/words.js";
import { axis } from "../simulate/charts.js";

const MOST_POINTS = 500;

/** Unless the cards are `open`, it charts only what every seat could see. */
export function timeChart(screen, open) {
  const { timeline } = screen;
  const { MEASURE, OPEN_MEASURE = MEASURE } = moduleOf(timeline.end.game);
  const { label } = open ? OPEN_MEASURE : MEASURE;
  const samples = timeline.samples.map((s) => ({ seq: s.seq, values: open ? s.open : s.seen }));
  const top = samples.reduce((most, { values }) => Math.max(most, ...values), 1);
  return lineChart(screen, { label, samples, top });
}

/** `samples` are `{seq, values}`, with a value for each seat from 0 to `top`. `marks` are dots. */
export function lineChart(screen, { label, samples, top, spell = figure, marks = [] }) {
  const { timeline, transport, labels } = screen;
  const { first, last, end } = timeline;
  const across = (seq) => (100 * (seq - first)) / Math.max(1, last - first);
  const stride = Math.ceil(samples.length / MOST_POINTS);
  const drawn = samples.filter((_, index) => index % stride === 0 || index === samples.length - 1);
  const point = ({ seq, values }, seat) => [across(seq), 100 - (100 * values[seat]) / top];
  const lines = end.players.map((_, seat) => {
    const points = drawn.map((sample) => point(sample, seat));
    return svg("polyline", { "data-seat": seat, points: points.join(" ") });
  });
  const dots = marks.map((mark) =>
    svg("path.mark", { "data-seat": mark.seat, d: `M${point(mark, mark.seat)}h0` }),
  );
  const cursor = svg("line.cursor", { y1: 0, y2: 100 });
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  const plot = svg(
    "svg.plot",
    { ...box, role: "img", "aria-label": `${label}, over time` },
    lines,
    dots,
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = ({ buttons, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    if (buttons) transport.seek(Math.round(first + ((last - first) * (clientX - left)) / width));
  };
  const legend = h("ul.legend");

  function draw(seq) {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(seq));
    const { values } = samples.findLast((sample) => sample.seq <= seq) ?? {};
    const entry = (name, seat) =>
      h("li", { "data-seat": seat }, h("bdi", name), " ", h("b", values && spell(values[seat])));
    update(legend, labels.map(entry));
  }

  const stages = [first, (first + last) >> 1, last].map((seq) => timeline.stageAt(seq));
  const chart = [
    axis(
      "y",
      [top, top / 2, 0].map((n) => spell(n)),
    ),
    plot,
    axis("x", stages),
  ];
  return { draw, element: h("div", h("h2", label), h("div.chart", chart), legend) };
}
