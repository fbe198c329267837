// One learner of a run: its live figures, and the ways to look into it and change it.

import { get, post, query } from "./api.js";
import { button, confirmed, dialog, fill, h, sentence } from "./dom.js";
import { attempt, choice, field, fields, form, problem } from "./forms.js";
import { COLOURS, lines } from "./plots.js";
import { chartEditor, grid, sections, tallyBrowser } from "./sections.js";

const FORMATS = ["csv", "json", "xlsx", "md", "html", "tex", "png", "svg", "pdf"];
const LEAST_REGRET = 1e-4;
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const aboutErasing = (target) =>
  `Erase ${target} from the tally? This can't be undone. A finished learner needs more rounds or generations, ` +
  "under Change settings, to learn it again.";

// `run` has the run's path, and `refresh`, which loads it again.
export function learnerPanel(run, { name, id, settings, parts, step_name: across }) {
  const [summary, plots, tabs, body, note] = [
    h("p", { className: "quiet" }),
    h("div", { className: "plots" }),
    h("div", { className: "row" }),
    h("div"),
    problem(),
  ];
  const load = (part, values) => get(`${run.path}/view`, { learner: name, part, ...values });
  const hasTally = parts.includes("tally");
  const views = {
    Chart: showChart,
    ...(parts.includes("parents") && { Parents: showParents }),
    ...(hasTally && { Tally: showTally }),
  };
  let [tab, parent, latest] = ["Chart", 0, settings];

  // Changing anything pauses the run first.
  async function change(request) {
    await post(`${run.path}/pause`);
    await post(`${run.path}/change`, { learner: name, ...request });
    await run.refresh();
  }
  const tally = tallyBrowser(
    (values) => load("tally", values),
    async (erase) => (await confirmed(aboutErasing(erase), "Erase")) && change({ erase }),
  );

  async function showChart() {
    const { sections: shown, editable } = await load("chart");
    const download = (format) =>
      h(
        "a",
        {
          className: "button",
          href: `/api/${run.path}/export?${query({ id, format })}`,
          download: "",
          "data-focus": format,
        },
        format,
      );
    return [
      sections(shown),
      editable &&
        h(
          "div",
          { className: "row" },
          button("Edit a copy", () => editChart(editable)),
          h("span", { className: "quiet" }, "Export"),
          FORMATS.map(download),
        ),
    ];
  }

  async function showParents() {
    const { sections: parents } = await load("parents");
    if (parents[0].kind !== "grid") return sections(parents);
    const pickers = parents.map((one, n) =>
      button(one.title, () => ((parent = n), showTab(tab)), { "aria-pressed": String(n === parent) }),
    );
    return [
      h(
        "p",
        { className: "row" },
        pickers,
        button("Edit this parent", () => attempt(note, editParent)),
      ),
      grid(parents[parent] ?? parents[0]),
    ];
  }

  async function showTally() {
    await tally.refresh();
    return tally.element;
  }

  async function editParent() {
    await post(`${run.path}/pause`);
    const editor = chartEditor(await load("parents", { parent: parent + 1 }));
    dialog(`Parent ${parent + 1}`, (close) =>
      form(
        "Put it back",
        async () => (await change({ parent: { number: parent + 1, edits: editor.edits() } }), close()),
        editor.element,
      ),
    );
    await run.refresh();
  }

  function editChart(editable) {
    const editor = chartEditor(editable);
    const keep = (close) => async (values) => (
      await post(`${run.path}/chart`, { id, name: values.name, edits: editor.edits() }),
      close()
    );
    const about = h(
      "p",
      {},
      "The copy can be tested, played at the table, or given to a learner to start from.",
    );
    dialog(`A copy of ${name}`, (close) =>
      form(
        "Keep the copy",
        keep(close),
        about,
        fields(field("Name", "name", `${name} edited`)),
        editor.element,
      ),
    );
  }

  async function editSettings() {
    const help = await load("settings");
    const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
    const editable = Object.entries(latest).filter(([key]) => !["method", "start", "founders"].includes(key));
    const input = ([key, value]) => {
      const { about: title, choices } = help[key];
      return choices
        ? choice(sentence(key), key, value, choices, { title })
        : field(sentence(key), key, text(value), { title, required: true });
    };
    const apply =
      (close) =>
      async ({ relearn, ...values }) => {
        const changed = editable
          .filter(([key, value]) => values[key] !== text(value))
          .map(([key]) => [key, values[key]]);
        await change({ settings: Object.fromEntries(changed), ...(relearn && { erase: relearn }) });
        close();
      };
    const relearn =
      hasTally &&
      choice("Erase from the tally", "relearn", "", [
        "",
        "stand",
        "hit",
        "double",
        "split",
        "surrender",
        "insurance",
        "everything",
      ]);
    dialog(`Settings of ${name}`, (close) =>
      form(
        "Apply",
        apply(close),
        h("p", { className: "quiet" }, "This pauses the run. Continue it afterwards."),
        fields(editable.map(input), relearn),
      ),
    );
  }

  async function showTab(chosen) {
    tab = chosen;
    fill(
      tabs,
      Object.keys(views).map((one) =>
        button(one, () => showTab(one), { "aria-pressed": String(one === tab) }),
      ),
      button("Change settings", () => attempt(note, editSettings)),
    );
    try {
      const content = await views[chosen]();
      if (chosen === tab && content !== body.firstChild) fill(body, content);
    } catch (error) {
      note.textContent = error.message;
    }
  }

  function update({ history, settings: now }) {
    latest = now;
    const last = (column) => history[column]?.at(-1);
    const regret = last("regret") === null ? "" : ` · regret ${(100 * last("regret")).toFixed(4)} points`;
    summary.textContent = last("step")
      ? `${sentence(across)} ${last("step")} · ${short.format(last("rounds"))} rounds · ${last("seconds").toFixed(1)} s${regret}`
      : "Waiting to begin.";
    const series = (ys, n = 0, label = null) => ({
      xs: history.step,
      ys,
      colour: COLOURS[n % COLOURS.length],
      name: label,
    });
    const balances = Object.keys(history).filter((column) => column.includes("balance"));
    fill(
      plots,
      last("step") && [
        lines(
          "Regret, points",
          across,
          [
            series(
              history.regret.map((value) => (value === null ? null : Math.max(100 * value, LEAST_REGRET))),
            ),
          ],
          true,
        ),
        lines(
          "Best balance at each table",
          across,
          balances.map((column, n) => series(history[column], n, `table ${n + 1}`)),
        ),
        history.undecided && lines("Squares still undecided", across, [series(history.undecided, 1)]),
      ],
    );
    return showTab(tab);
  }

  return {
    element: h(
      "section",
      { className: "learner", "aria-label": name },
      h("h3", {}, name),
      summary,
      plots,
      tabs,
      note,
      body,
    ),
    update,
  };
}
