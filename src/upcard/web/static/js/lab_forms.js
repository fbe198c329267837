// The forms that start something in the lab.

import { post } from "./api.js";
import { button, fill, h } from "./dom.js";
import { check, choice, field, fields, form } from "./forms.js";

const range = (text) => (text.includes(" to ") ? text.split(" to ") : text);

function strategyTest(catalogue) {
  const pick = (n) => [
    choice(
      `Strategy ${n}`,
      `strategy ${n}`,
      n === 1 ? "basic" : "",
      n === 1 ? catalogue.strategies : ["", ...catalogue.strategies],
    ),
    field(`Bet ${n}`, `bet ${n}`, "", { list: "bets", placeholder: "its own" }),
  ];
  const config = ({ name, game, seed, players, rounds, balance, stop_at_ruin, ...picked }) => {
    const chosen = [1, 2, 3]
      .map((n) => ({ n, strategy: picked[`strategy ${n}`], bet: picked[`bet ${n}`] || null }))
      .filter((one) => one.strategy);
    const strategies = Object.fromEntries(
      chosen.map(({ n, strategy, bet }) => [
        `${n}. ${[strategy.split("/").pop(), bet].filter(Boolean).join(", ")}`,
        { strategy, bet },
      ]),
    );
    return { name, game, seed, players, rounds, balance, stop_at_ruin, strategies };
  };
  return {
    about:
      "Many players, six to a table, each with a balance. A bet is an amount, a style, or a ramp by count such as 1:1,2:4,4:12.",
    name: "strategy-test",
    inputs: [
      fields(
        field("Players of each", "players", 6000),
        field("Rounds", "rounds", 360),
        field("Balance", "balance", 500),
        check("Stop at ruin", "stop_at_ruin", false),
      ),
      [1, 2, 3].map((n) => fields(pick(n))),
      h(
        "datalist",
        { id: "bets" },
        catalogue.bets.map((value) => h("option", { value })),
      ),
    ],
    config,
  };
}

const learning =
  (method, settings) =>
  ({ name, game, seed, start, ...values }) => ({
    name,
    game,
    seed,
    learners: { [method]: { method, start: start || null, ...settings(values) } },
  });
const startingChart = (catalogue) =>
  choice("Start from", "start", "", {
    "": "no knowledge",
    ...Object.fromEntries(catalogue.strategies.map((id) => [id, id])),
  });

function geneticRun(catalogue) {
  const classic = { cards: "table", judge: "players", result: "best" };
  return {
    about:
      "36 players at six tables; the best of each table mate. Hands and mutation take one number, or “first to last”.",
    name: "genetic",
    inputs: fields(
      choice("Method", "kind", "better", { better: "same cards for all", classic: "classic, real seats" }),
      field("Generations", "generations", 600),
      field("Hands each", "hands", "5k to 500k"),
      field("Mutation per 1000", "mutation", "20 to 3"),
      choice("Tally filter", "filter", "none", ["none", "classic", "confident"]),
      startingChart(catalogue),
    ),
    config: learning("genetic", ({ kind, generations, hands, mutation, filter }) => ({
      generations,
      hands: range(hands),
      mutation_per_1000: range(mutation),
      filter,
      ...(kind === "classic" && classic),
    })),
  };
}

function tallyRun(catalogue) {
  return {
    about:
      "An agent that counts what each action wins in each square. Tries, splitting and insurance are for the classic agent.",
    name: "tally",
    inputs: fields(
      choice("Agent", "agent", "best-square", ["best-square", "classic"]),
      field("Rounds", "rounds", "100M"),
      field("Tries", "tries", 200),
      startingChart(catalogue),
      check("Learn splitting", "splitting", true),
      check("Learn insurance", "insurance", true),
    ),
    config: learning("tally", (values) => values),
  };
}

const KINDS = {
  "Strategy test": strategyTest,
  "Genetic run": geneticRun,
  "Tally run": tallyRun,
  "Any config": null,
};

export function newRun(panel, catalogue) {
  const start = async (request) =>
    (location.hash = `#lab/${encodeURIComponent((await post("runs", request)).name)}`);

  function fromFields({ about, name, inputs, config }) {
    const shared = fields(
      field("Name", "name", name),
      choice("Game", "game", "standard", Object.keys(catalogue.games)),
      field("Seed", "seed", 1),
    );
    return form(
      "Start",
      (values) => start({ config: config(values) }),
      h("p", { className: "quiet" }, about),
      shared,
      inputs,
    );
  }

  function fromText() {
    const text = h("textarea", {
      name: "yaml",
      rows: 16,
      value: catalogue.configs.quickstart,
      spellcheck: false,
      "aria-label": "The config, in YAML",
    });
    const shipped = choice("Start from", "", "quickstart", Object.keys(catalogue.configs), {
      onchange: ({ target }) => (text.value = catalogue.configs[target.value]),
    });
    return form("Start", start, fields(shipped), text);
  }

  function show(kind) {
    const tabs = Object.keys(KINDS).map((name) =>
      button(name, () => show(name), { "aria-pressed": String(name === kind) }),
    );
    fill(
      panel,
      h("h2", {}, "Start something"),
      h("div", { className: "row" }, tabs),
      KINDS[kind] ? fromFields(KINDS[kind](catalogue)) : fromText(),
    );
  }

  show("Genetic run");
}
