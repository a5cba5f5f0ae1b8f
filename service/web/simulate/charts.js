// Charts of a summary. The shapes are SVG that stretches; the labels are HTML, which does not.

import { h, svg } from "../lib/dom.js";
import { counted, figure, percent } from "../lib/words.js";

const STRETCHED = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
const STATISTICS = { min: "Least", median: "Median", mean: "Mean", p99: "99%", max: "Most" };

export function axis(name, marks) {
  const labels = marks.map((mark) => h("span", mark));
  return h(`div.${name}-axis`, { "aria-hidden": true }, labels);
}

/** Always from 0 to 100%, so that two runs can be compared by eye. */
export function winRates(title, names, standings) {
  if (!standings) return null;
  const rows = standings.map(({ win_rate, ci95: [low, high] }, seat) => {
    const digits = high - low < 0.005 ? 2 : 1;
    const bar = svg(
      "svg",
      { ...STRETCHED, "aria-hidden": true },
      svg("rect", { width: 100 * win_rate, height: 100 }),
      svg("path.whisker", { d: `M${100 * low} 15v70m0-35H${100 * high}m0-35v70` }),
    );
    const interval = h("small", `${percent(low, digits)}–${percent(high, digits)}`);
    return h(
      "tr",
      { "data-seat": seat },
      h("th", { scope: "row" }, h("bdi", names[seat])),
      h("td.bar", bar),
      h("td", h("b", percent(win_rate, digits)), " ", interval),
    );
  });
  return h("table.rates", h("caption", title), h("tbody", rows));
}

export function histogram(title, distribution) {
  const { histogram: bars, min, max } = distribution;
  const tallest = Math.max(...bars.map(({ count }) => count));
  const width = 100 / bars.length;
  const shapes = bars.map(({ from, to, count }, index) => {
    const height = count && Math.max(0.8, (100 * count) / tallest); // a rare case still shows
    const values = from === to ? figure(from) : `${figure(from)}–${figure(to)}`;
    const box = { x: (index + 0.06) * width, y: 100 - height, width: 0.88 * width, height };
    return svg("rect", box, svg("title", `${values}: ${counted(count, "game")}`));
  });
  const label = `${title}: a histogram from ${figure(min)} to ${figure(max)}`;
  const statistics = Object.entries(STATISTICS).map(([key, name]) =>
    h("div", h("dt", name), h("dd", figure(distribution[key]))),
  );
  return [
    h(
      "div.chart",
      axis("y", [tallest, 0].map(figure)),
      svg("svg.plot.histogram", { ...STRETCHED, role: "img", "aria-label": label }, shapes),
      axis("x", [min, max].map(figure)),
    ),
    h("dl.statistics", statistics),
  ];
}
