// The ways to change a learner: its settings, a parent, its tally, or a copy of its chart.

import { get, post } from "./api.js";
import { confirmed, dialog, h, notify, sentence } from "./dom.js";
import { changedFrom, choice, field, fields, form } from "./forms.js";
import { chartEditor } from "./sections.js";

const ERASABLE = ["stand", "hit", "double", "split", "surrender", "insurance", "everything"];
const FIXED = ["method", "start", "founders"];
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));

const mayErase = (target) =>
  confirmed(
    `Erase ${target} from the tally? This can't be undone. A finished learner needs more rounds or generations, ` +
      "under Change settings, to learn it again.",
    "Erase",
  );

export function describeChange({ step, set }, across) {
  const said = ([key, value]) =>
    ({ erase: `erased ${value}`, parents: "edited a parent" })[key] ??
    `${key.replaceAll("_", " ")} set to ${text(value)}`;
  return `${step ? `After ${across} ${step}` : "Before it began"}: ${Object.entries(set).map(said).join("; ")}.`;
}

export function learnerEdits(run, { name, id, parts }, load) {
  // Changing anything pauses the run first.
  async function change(request) {
    await post(`${run.path}/pause`);
    await post(`${run.path}/change`, { learner: name, ...request });
    await run.refresh();
  }

  async function parent(number) {
    await post(`${run.path}/pause`);
    const editor = chartEditor(await load("parents", { parent: number }));
    const putBack = (close) => async () => {
      if (editor.edits().length) await change({ parent: { number, edits: editor.edits() } });
      close();
    };
    dialog(`Parent ${number}`, (close) => form("Put it back", putBack(close), editor.element));
  }

  function copy(editable) {
    const editor = chartEditor(editable);
    const keep = (close) => async (values) => {
      const kept = await post(`${run.path}/chart`, { id, name: values.name, edits: editor.edits() });
      close();
      notify(`Kept as ${kept.id}.`);
    };
    dialog(`A copy of ${name}`, (close) =>
      form(
        "Keep the copy",
        keep(close),
        h("p", {}, "The copy can be tested, played at the table, or given to a learner to start from."),
        fields(field("Name", "name", `${name} edited`)),
        editor.element,
      ),
    );
  }

  async function settings() {
    const [help, { learners }] = await Promise.all([load("settings"), get(run.path)]);
    const before = Object.fromEntries(
      Object.entries(learners.find((one) => one.name === name).settings)
        .filter(([key]) => !FIXED.includes(key))
        .map(([key, value]) => [key, text(value)]),
    );
    const input = ([key, value]) => {
      const { about: title, choices } = help[key] ?? {};
      return choices
        ? choice(sentence(key), key, value, choices, { title })
        : field(sentence(key), key, value, { title, required: true });
    };
    const apply =
      (close) =>
      async ({ erase, ...values }) => {
        const changed = changedFrom(before, values);
        if (erase && !(await mayErase(erase))) return;
        if (erase || Object.keys(changed).length)
          await change({ settings: changed, ...(erase && { erase }) });
        close();
      };
    dialog(`Settings of ${name}`, (close) =>
      form(
        "Apply",
        apply(close),
        h("p", { className: "quiet" }, "A change pauses the run. Continue it afterwards."),
        fields(
          Object.entries(before).map(input),
          parts.includes("tally") && choice("Erase from the tally", "erase", "", ["", ...ERASABLE]),
        ),
      ),
    );
  }

  return { parent, copy, settings, erase: async (erase) => (await mayErase(erase)) && change({ erase }) };
}
