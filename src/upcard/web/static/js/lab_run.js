// One run, shown live.

import { get, post } from "./api.js";
import { button, fill, h, money } from "./dom.js";
import { attempt, problem } from "./forms.js";
import { learnerPanel } from "./lab_learner.js";
import { COLOURS, histogram, lines } from "./plots.js";
import { sections, tallyBrowser } from "./sections.js";

// Returns a function that brings it up to date.
export function showRun(panel, name) {
  const path = `runs/${encodeURIComponent(name)}`;
  const [head, about, results, body, note] = [
    h("div", { className: "row run-head" }),
    h("p", { className: "quiet" }),
    h("div"),
    h("div"),
    problem(),
  ];
  const learners = new Map();
  const tally = tallyBrowser((values) => get(`${path}/view`, { part: "tally", ...values }));
  const plots = h("div", { className: "plots" });
  let shown = "";

  const order = (label, action, properties) =>
    button(label, () => attempt(note, async () => (await post(`${path}/${action}`), refresh())), {
      "data-focus": "order",
      ...properties,
    });
  const link = (label, to, properties) =>
    h("a", { className: "button", href: `/api/${path}/${to}`, "data-focus": to, ...properties }, label);

  async function refresh() {
    const run = await get(path);
    if (JSON.stringify(run) === shown) return;
    shown = JSON.stringify(run);
    const finished = run.status === "finished";
    fill(
      head,
      h("h2", {}, name),
      h("span", { className: `status ${run.status}`, role: "status" }, run.status),
      h(
        "div",
        { className: "row" },
        run.status === "running" && order("Pause", "pause"),
        ["paused", "failed"].includes(run.status) && order("Continue", "continue", { className: "primary" }),
        finished && !run.is_test && link("Report", "report", { target: "_blank" }),
        finished && link("Download files", "files", { download: "" }),
      ),
    );
    about.textContent =
      run.rules_text + (run.is_test && !finished ? ` · ${Math.floor(100 * run.progress)}% played` : "");
    note.textContent = run.problem ?? "";
    fill(results, sections(run.results));
    await (run.is_test ? updateTest(run) : Promise.all(run.learners.map(updateLearner)));
  }

  function updateLearner(learner) {
    if (!learners.has(learner.name)) {
      learners.set(learner.name, learnerPanel({ path, refresh: () => ((shown = ""), refresh()) }, learner));
      body.append(learners.get(learner.name).element);
    }
    return learners.get(learner.name).update(learner);
  }

  function updateTest({ strategies, points, start }) {
    fill(
      plots,
      strategies.map((one, n) => {
        const colour = COLOURS[n % COLOURS.length];
        const curves = one.curves.map((ys) => ({ xs: points, ys, colour, faint: true }));
        const marks = [
          { name: `start ${money(start)}`, at: start, colour: "#a9bdb3", dashed: true },
          ...(one.mean === null ? [] : [{ name: `mean ${money(one.mean)}`, at: one.mean, colour: "#ffffff" }]),
        ];
        return [
          lines(`${one.name}: balances`, "round", [
            ...curves,
            ...(one.mean === null
              ? []
              : [{ xs: points, ys: one.mean_curve, colour: "#ffffff", name: "mean of all players" }]),
          ]),
          histogram(`${one.name}: endings`, "ending balance", one, colour, marks),
        ];
      }),
    );
    if (!body.firstChild)
      fill(body, plots, h("section", { className: "learner" }, h("h3", {}, "Tally"), tally.element));
    return tally.refresh();
  }

  fill(panel, head, about, note, results, body);
  return () => refresh().catch((error) => ((shown = ""), (note.textContent = error.message)));
}
