"""A strategy laid out as a record, for kernels to play by."""

from collections.abc import Sequence

import numpy as np

from upcard.games.actions import CODES
from upcard.games.cards import DECK_SIZE
from upcard.games.records import Record, Records, record
from upcard.games.rules import MAX_BET, Rules
from upcard.games.squares import MAX_COLUMNS, ROWS
from upcard.strategy.bets import Bet
from upcard.strategy.chart import check_fits
from upcard.strategy.count import Count
from upcard.strategy.indices import COUNT_RANGE, codes_by_count
from upcard.strategy.strategy import Strategy

# In place of a code, a cell can say where to look further.
BY_COUNT, BY_CHANCE = len(CODES), len(CODES) + 1
FLOOR, TRUNCATE, ROUND = range(3)
COUNT_SLOTS = len(COUNT_RANGE)

COUNTER = record(
    counts="?",
    divided="?",
    rounds_decks_up="?",
    rounding="u1",
    deck_step="i4",  # cards left are estimated in multiples of this
    start="f8",
    playing_values=("f8", 10),
    betting_values=("f8", 10),
)

# Money is in cents.
BETTOR = record(
    least="i8",
    most="i8",
    double_share="f8",
    threshold="f8",
    balance_share="f8",
    double_after_loss="?",
    stakes=("i8", COUNT_SLOTS),
    spots=("u1", COUNT_SLOTS),
)

PLAYER = record(
    codes=("u1", (ROWS, MAX_COLUMNS)),
    insure=("f8", ROWS),
    insures_by_count="?",
    insure_at=("u1", COUNT_SLOTS),
    counter=COUNTER,
    bettor=BETTOR,
    code_at=("u1", (ROWS, MAX_COLUMNS, COUNT_SLOTS)),
    cumulative=("f8", (ROWS, MAX_COLUMNS, len(CODES))),
)


def new_players(strategies: Sequence[Strategy], rules: Rules) -> Records:
    players = np.zeros(len(strategies), PLAYER)
    for player, strategy in zip(players, strategies, strict=True):
        check_fits(strategy.chart, rules, strategy.name)
        _fill_plays(player, strategy)
        _fill_bettor(player["bettor"], strategy.bet, rules)
        if strategy.count and rules.decks != "infinite":
            fill_counter(player["counter"], strategy.count, rules.decks)
    return players


def fill_counter(counter: Record, count: Count, decks: int) -> None:
    counter["counts"] = True
    counter["divided"] = count.divided
    counter["rounds_decks_up"] = count.decks_left == "up"
    counter["rounding"] = {"floor": FLOOR, "truncate": TRUNCATE, "round": ROUND}[count.rounding]
    counter["deck_step"] = {"exact": 1, "quarter": 13, "half": 26}.get(count.decks_left, DECK_SIZE)
    counter["start"] = count.initial(decks)
    counter["playing_values"] = count.playing_values()
    counter["betting_values"] = count.betting_values()


def _fill_plays(player: Record, strategy: Strategy) -> None:
    chart = strategy.chart
    columns = len(chart.columns)
    codes = player["codes"][:, :columns]
    codes[:] = chart.codes
    player["insure"] = chart.insure
    if chart.mixed:
        codes[chart.probabilities.max(2) < 1] = BY_CHANCE
        cumulative = chart.probabilities.cumsum(2)
        player["cumulative"][:, :columns] = cumulative / cumulative[..., -1:]
    if strategy.indices:
        by_count = codes_by_count(chart, strategy.indices)
        codes[(by_count != chart.codes).any(0)] = BY_COUNT
        player["code_at"][:, :columns] = by_count.transpose(1, 2, 0)
    for index in strategy.indices:
        if index.action == "insure":
            player["insures_by_count"] = True
            player["insure_at"] = index.applies()


def _fill_bettor(bettor: Record, bet: Bet, rules: Rules) -> None:
    steps = [bet.step_at(count) for count in (COUNT_RANGE.tolist() if bet.ramp else [0])]
    bettor["stakes"] = [bet.cents(step.units, rules) for step in steps]
    bettor["spots"] = [step.spots for step in steps]
    bettor["least"] = bet.least_cents(rules)
    bettor["most"] = round(100 * (rules.table_max or MAX_BET))
    bettor["double_share"] = bet.double_share
    bettor["threshold"] = 100 * bet.threshold
    bettor["balance_share"] = bet.balance_share
    bettor["double_after_loss"] = bet.double_after_loss
