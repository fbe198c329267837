// A sweep's learning curves, and its runs.

import { fill, h } from "./dom.js";
import { runList } from "./lab_list.js";
import { patch } from "./live.js";
import { COLOURS, inPoints, lines } from "./plots.js";
import { sections } from "./sections.js";

// Returns a function that brings it up to date.
export function sweepPanel(body) {
  const [plots, regrets, list] = [h("div", { className: "plots" }), h("div"), runList("Compare these")];
  fill(
    body,
    plots,
    h("section", { className: "learner sweep" }, h("h3", {}, "Its runs"), list.element, regrets),
  );
  return ({ curves, runs, by_run }) => {
    patch(plots, Object.entries(curves).map(curvesPlot));
    list.show(runs);
    patch(regrets, sections(by_run));
  };
}

function curvesPlot([across, learners]) {
  const series = learners.map(({ name, at = [], iqm = [], low, high }, n) => ({
    name,
    xs: at,
    ys: inPoints(iqm),
    band: low && [inPoints(low), inPoints(high)],
    colour: COLOURS[n % COLOURS.length],
    dashed: n >= COLOURS.length,
  }));
  const bands = series.some((one) => one.band) ? ", with 95% intervals" : "";
  return lines(`Regret, points${bands}`, across, series, { logX: true, logY: true });
}
