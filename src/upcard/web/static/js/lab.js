// The lab: the list of runs, beside a form or the chosen run.

import { get, post } from "./api.js";
import { button, dialog, fill, h } from "./dom.js";
import { attempt, problem } from "./forms.js";
import { newRun } from "./lab_forms.js";
import { showRun } from "./lab_run.js";
import { sections } from "./sections.js";

const MILLISECONDS_BETWEEN_LOOKS = 800;

export function labRoom(room, chosen) {
  const [list, panel, note] = [h("ul", { className: "runs" }), h("div", { className: "panel" }), problem()];
  const ticked = new Set();
  const refreshRun = chosen ? showRun(panel, chosen) : null;
  let [open, listed] = [true, ""];

  const compare = () =>
    attempt(note, async () => {
      if (!ticked.size) throw new Error("Tick the finished runs to compare.");
      const answer = await post("compare", { runs: [...ticked] });
      dialog("Comparison", () => sections(answer.sections));
    });

  function item({ name, status, about, comparable }) {
    const onchange = ({ target }) => ticked[target.checked ? "add" : "delete"](name);
    return h(
      "li",
      {},
      h("input", {
        type: "checkbox",
        checked: ticked.has(name),
        disabled: !comparable || status !== "finished",
        onchange,
        "aria-label": `Compare ${name}`,
        "data-focus": `tick ${name}`,
      }),
      h(
        "a",
        {
          href: `#lab/${encodeURIComponent(name)}`,
          "aria-current": name === chosen ? "page" : null,
          title: about,
          "data-focus": name,
        },
        h("strong", {}, name),
        h("small", { className: "quiet" }, `${status} · ${about}`),
      ),
    );
  }

  async function watch() {
    while (open) {
      await refreshRun?.();
      const runs = await get("runs").catch(() => null);
      if (runs && JSON.stringify(runs) !== listed)
        fill(list, runs.length ? runs.map(item) : h("li", { className: "quiet" }, "No runs yet."));
      listed = JSON.stringify(runs);
      await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
    }
  }

  const side = h(
    "aside",
    { className: "panel" },
    h("h2", {}, "Runs"),
    h(
      "div",
      { className: "row" },
      h("a", { className: "button", href: "#lab" }, "New run"),
      button("Compare", compare),
    ),
    note,
    list,
  );
  fill(room, h("div", { className: "lab" }, side, panel));
  if (!chosen) attempt(note, async () => newRun(panel, await get("catalogue")));
  watch();
  return () => (open = false);
}
