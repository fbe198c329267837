// A list of runs to open, or to tick and compare: the lab's, or a sweep's own.

import { post } from "./api.js";
import { button, dialog, fill, h } from "./dom.js";
import { attempt, problem } from "./forms.js";
import { patch } from "./live.js";
import { sections } from "./sections.js";

export const addressOf = (run) => `#lab/${encodeURIComponent(run)}`;

export function runList(comparing = "Compare") {
  const [list, note] = [h("ul", { className: "runs" }), problem()];
  const ticked = new Set();

  async function compare() {
    if (!ticked.size) throw new Error("Tick the finished runs to compare.");
    const [body, failure] = [h("div", {}, h("p", { className: "quiet" }, "Comparing…")), problem()];
    dialog("Comparison", () => [failure, body]);
    await attempt(failure, async () =>
      fill(body, sections((await post("compare", { runs: [...ticked] })).sections)),
    );
    body.hidden = Boolean(failure.textContent);
  }

  function show(runs, chosen) {
    const able = runs.filter((run) => run.comparable && run.status === "finished").map((run) => run.name);
    for (const name of ticked) if (!able.includes(name)) ticked.delete(name);
    const item = ({ name, label = name, status, about }) =>
      h(
        "li",
        { "data-focus": name },
        h("input", {
          type: "checkbox",
          checked: ticked.has(name),
          disabled: !able.includes(name),
          onclick: ({ target }) => void ticked[target.checked ? "add" : "delete"](name),
          "aria-label": `Compare ${label}`,
        }),
        h(
          "a",
          { href: addressOf(name), ariaCurrent: name === chosen ? "page" : null, title: about },
          h("strong", {}, label),
          h("small", { className: "quiet" }, status, about && ` · ${about}`),
        ),
      );
    patch(list, runs.length ? runs.map(item) : h("li", { className: "quiet" }, "No runs yet."));
  }

  return {
    element: h(
      "div",
      {},
      list,
      button(comparing, () => attempt(note, compare)),
      note,
    ),
    show,
  };
}
