// Everything that opens over the table.

import { get, upload, withinLimit } from "./api.js";
import { button, confirmed, dialog, h, sentence } from "./dom.js";
import { attempt, check, choice, field, fields, form, group, problem } from "./forms.js";
import { rulesForm } from "./rules_form.js";
import { chartEditor, sections, tallyBrowser } from "./sections.js";

const STYLES = {
  flat: "flat",
  conservative: "conservative",
  moderate: "moderate",
  aggressive: "aggressive",
  martingale: "double after a loss",
  strategy: "the strategy's own",
};
const STYLE_NUMBERS = {
  least: "Least bet",
  double_share: "Share of bets doubled",
  threshold: "Balance threshold",
  balance_share: "Share of balance above it",
};
const DRILLS = {
  pairs: "Pairs",
  hard: "Hard hands",
  soft: "Soft hands",
  insurance: "Insurance",
  mistakes: "My dearest mistakes",
};
const SHOWN = {
  show_values: "Hand values",
  show_running_count: "Running count",
  show_true_count: "True count",
};

const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(key, value)]));
const sending = (table, close, command) => async (values) => (await table.send(command(values)), close());

async function game(table) {
  const { saves } = await get("catalogue");
  dialog(
    "Game",
    (close) => {
      const note = problem();
      const leave = (command) =>
        attempt(note, async () => {
          if (table.view.unsaved && !(await confirmed("This game is not saved. Leave it?", "Leave it")))
            return;
          await table.send({ ...(await command()), discard: true });
          close();
        });
      const save = async ({ name }) => {
        const replacing = name !== table.view.name && saves.includes(name);
        if (replacing && !(await confirmed(`Replace the saved game ${name}?`, "Replace"))) return;
        await table.send({ type: "save", name, replace: replacing });
        close();
      };
      const fromFile = ({ target }) =>
        leave(async () => ({
          type: "upload",
          name: target.files[0].name,
          text: await withinLimit(target.files[0]).text(),
        }));
      return [
        group(
          "Save, or save under a new name",
          form("Save", save, field("Name", "name", table.view.name, { maxLength: 60 })),
        ),
        group(
          "Open",
          h(
            "div",
            { className: "row" },
            saves.length
              ? saves.map((name) => button(name, () => leave(() => ({ type: "open", name }))))
              : h("span", { className: "quiet" }, "No saved games yet."),
          ),
        ),
        group(
          "Or",
          field("Open a save file", "file", "", { type: "file", accept: ".json", onchange: fromFile }),
          h(
            "p",
            {},
            button("New game", () => leave(() => ({ type: "new" }))),
          ),
        ),
        note,
      ];
    },
    { small: true },
  );
}

async function seats(table) {
  const names = ["kind", "name", "balance", "debt", "style"];
  const command = (values) => ({
    type: "seats",
    seats: table.view.seats.map((_, n) =>
      Object.fromEntries(names.map((name) => [name, values[`${name} ${n}`]])),
    ),
  });
  const row = (seat, n) =>
    h(
      "div",
      { className: "fields seat-fields" },
      choice(`Seat ${n + 1}`, `kind ${n}`, seat.kind, ["empty", "human", "computer"]),
      field("Name", `name ${n}`, seat.name, { maxLength: 40 }),
      field("Balance", `balance ${n}`, seat.balance),
      field("Debt", `debt ${n}`, seat.debt),
      choice("Betting style", `style ${n}`, seat.style, STYLES),
    );
  dialog("Seats", (close) => form("Apply", sending(table, close, command), table.view.seats.map(row)));
}

async function rules(table) {
  const { games } = await get("catalogue");
  dialog("Rules", (close) =>
    rulesForm(
      table.view.rules,
      games,
      sending(table, close, (rules) => ({ type: "rules", rules })),
    ),
  );
}

async function options(table) {
  const { counts } = await get("catalogue");
  const now = table.view.preferences;
  const changes = (values) => ({
    checking: values.checking,
    drills: Object.keys(DRILLS).filter((name) => values[name]),
    ...mapped(SHOWN, (name) => values[name]),
    ...(values.count !== now.count.values.join(" ") && { count: values.count }),
    styles: mapped(now.styles, (style) => mapped(STYLE_NUMBERS, (name) => values[`${style} ${name}`])),
    keys: mapped(now.keys, (name) => values[`key ${name}`]),
  });
  const values = field("Values for 2 to 9, ten, ace", "count", now.count.values.join(" "));
  const rebind = (event) => {
    if (["Tab", "Shift", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.target.value = event.key;
  };
  dialog("Options", (close) =>
    form(
      "Apply",
      sending(table, close, (given) => ({ type: "preferences", changes: changes(given) })),
      group(
        "Checking",
        fields(
          choice("On a mistake", "checking", now.checking, {
            off: "let it go",
            beep: "beep",
            hint: "beep and hint",
          }),
        ),
      ),
      group(
        "Drills, which stack the shoe",
        fields(Object.entries(DRILLS).map(([name, label]) => check(label, name, now.drills.includes(name)))),
      ),
      group("Show", fields(Object.entries(SHOWN).map(([name, label]) => check(label, name, now[name])))),
      group(
        "Count",
        fields(
          choice(
            "Start from",
            "",
            "",
            { "": "", ...mapped(counts, (name) => name) },
            {
              onchange: ({ target }) =>
                (values.lastChild.value = counts[target.value] ?? values.lastChild.value),
            },
          ),
          values,
        ),
      ),
      Object.entries(now.styles).map(([style, numbers]) =>
        group(
          `${sentence(style)} betting`,
          fields(
            Object.entries(STYLE_NUMBERS).map(([name, label]) =>
              field(label, `${style} ${name}`, numbers[name]),
            ),
          ),
        ),
      ),
      group(
        "Keys: choose one, and press its new key",
        fields(
          Object.entries(now.keys).map(([name, key]) =>
            field(sentence(name), `key ${name}`, key, { onkeydown: rebind }),
          ),
        ),
      ),
    ),
  );
}

async function chart(table) {
  const [{ strategies }, { editable, sections: more }] = await Promise.all([
    get("catalogue"),
    get("table/chart"),
  ]);
  dialog(`Chart: ${table.view.strategy}`, (close) => {
    const [editor, note] = [chartEditor(editable), problem()];
    const adopt = (find) =>
      attempt(note, async () => {
        const { id, assumptions = [] } = await find();
        await table.send({ type: "strategy", id });
        close();
        await chart(table);
        if (assumptions.length)
          dialog("How the file was read", () => h("p", {}, `Assumed: ${assumptions.join("; ")}.`), {
            small: true,
          });
      });
    const [strategy, codes] = [
      choice("Another strategy", "", strategies[0], strategies),
      field("The file's own codes", "", "", { placeholder: "X=Rh" }),
    ];
    const file = field("Or a chart file", "", "", {
      type: "file",
      onchange: ({ target }) =>
        adopt(() =>
          upload(
            "table/chart",
            { name: target.files[0].name, codes: codes.lastChild.value },
            target.files[0],
          ).finally(() => (target.value = "")),
        ),
    });
    return [
      h("p", {}, "Computers play this strategy, and hints follow it."),
      fields(
        strategy,
        button("Use it", () => adopt(() => ({ id: strategy.lastChild.value }))),
        file,
        codes,
      ),
      note,
      form(
        "Keep and use my changes",
        sending(table, close, ({ name }) => ({ type: "chart", name, edits: editor.edits() })),
        editor.element,
        sections(more),
        fields(field("Name for your chart", "name", "my chart")),
      ),
    ];
  });
}

async function statistics() {
  const answer = await get("table/statistics");
  dialog("Statistics", () => sections(answer.sections));
}

async function tally() {
  const browser = tallyBrowser((values) => get("table/tally", values));
  await browser.refresh();
  dialog("Tally", () => browser.element);
}

async function help(table) {
  const keys = Object.entries(table.view.preferences.keys)
    .map(([name, key]) => `${name}: ${key}`)
    .join(" · ");
  const paragraphs = [
    "Build a bet from the chips and deal. Get nearer to 21 than the dealer without going over. Aces count 1 or 11, and pictures 10.",
    "Hit takes a card, and stand ends your turn. Double doubles the bet for exactly one more card. Split makes a pair into two hands. Surrender gives up half the bet. Insurance is half a bet that the dealer has a blackjack, and pays 2 to 1.",
    "Some games add rules, which the felt states. A free bet is put up by the house: it is paid if the hand wins, and costs you nothing if it loses. Rescue takes a double back, and gives up the hand's first bet. A Charlie is a hand of so many cards that is not bust. A bonus is paid on a winning hand in place of even money.",
    "Hint gives the strategy's play, and each action's exact EV as a share of your bet. With checking on, your first wrong try is stopped. Statistics totals your mistakes by what they cost, and Options can drill the dearest.",
    "A player who runs out of money borrows 500. The game is kept after every action, so reloading or closing the page loses nothing.",
    `Keys: ${keys} · chips: 1 to 5.`,
  ];
  dialog("How to play", () => paragraphs.map((text) => h("p", {}, text)), { small: true });
}

export const DIALOGS = {
  Game: game,
  Seats: seats,
  Rules: rules,
  Options: options,
  Chart: chart,
  Statistics: statistics,
  Tally: tally,
  Help: help,
};
