"""Finding a strategy from a built-in name, a file or a learner's folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from upcard.errors import InputError, quoted, unknown, warn
from upcard.exact.calculator import calculator
from upcard.formats.reading.entries import Reading
from upcard.formats.reading.reader import read_strategy
from upcard.games.actions import RH, RP, RS, S
from upcard.games.presets import GameLike, load_game
from upcard.games.rules import Rules
from upcard.games.squares import ROWS, TOTALS, column_names
from upcard.loading import parts
from upcard.loading.counters import COUNTERS, counter, with_hi_lo_indices
from upcard.loading.fit import SHIPPED_RAMPS, misfit_of_file, misfit_of_set, misfits, misfits_of_count
from upcard.loading.fit import other_game as other_game
from upcard.loading.functions import FunctionStrategy, PlayFunction, function_chart
from upcard.simulation.identity import COMPUTED_INDICES
from upcard.storage.files import exists
from upcard.strategy import bets
from upcard.strategy.bets import BetLike
from upcard.strategy.chart import Chart, check_fits
from upcard.strategy.count import CountLike
from upcard.strategy.count import count as count_of
from upcard.strategy.index_set import NO_HINTS, IndexSet
from upcard.strategy.indices import IndicesLike
from upcard.strategy.players import NEEDS_EXPOSED, PLAYERS
from upcard.strategy.strategy import Strategy

StrategyLike = Strategy | Chart | str | Path | PlayFunction

_ON_BASIC: dict[str, tuple[str, dict[str, Any]]] = {
    "basic": ("The best chart for the game, computed.", {}),
    "ace-five": (
        "Basic; bets 2 when fives seen exceed aces seen by 2 or more.",
        {"count": "ace-five", "bet": SHIPPED_RAMPS["ace-five"]},
    ),
    "hi-lo-bets": (
        "Basic; bets the Hi-Lo true count, truncated, with decks left rounded up; at least 1.",
        {
            "count": {"base": "hi-lo", "decks_left": "up", "rounding": "truncate"},
            "bet": SHIPPED_RAMPS["hi-lo-bets"],
        },
    ),
    "hi-lo": (
        "Basic with Hi-Lo, 22 indices that suit the game, and a spread of 1 to 12.",
        {"count": "hi-lo", "bet": SHIPPED_RAMPS["hi-lo"]},
    ),
}


def built_in_strategies() -> dict[str, str]:
    return {name: about for name, (about, _) in _ON_BASIC.items()} | {
        name: rule.__doc__ or "" for name, rule in PLAYERS.items()
    }


def load_strategy(
    source: StrategyLike,
    game: GameLike = "standard",
    *,
    count: CountLike | None = None,
    indices: IndicesLike | None = None,
    bet: BetLike | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Strategy:
    """A strategy for a `game`, from a `source`: a built-in name, a file, a chart, a strategy or a function.

    `count`, `indices` and `bet` replace its own; with no count, it takes that of the indices, or else Hi-Lo. It warns
    of any part that was made for another game or count. `reading` settles what a chart file leaves open; its keys are
    codes, columns, rows, fill, prefer, sheet and chart.

    >>> counter = upcard.load_strategy("basic", bet="1:1,2:4,4:12")
    >>> counter.count.name, counter.uses_count
    ('hi-lo', True)
    """
    return strategy_for(source, load_game(game), count, indices, bet, reading)


def strategy_for(
    source: StrategyLike,
    rules: Rules,
    count: CountLike | None = None,
    indices: IndicesLike | None = None,
    bet: BetLike | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Strategy:
    """`load_strategy`, for a game that is already resolved."""
    found = _find(source, rules, Reading.parse(reading or {}))
    check_fits(found.chart, rules, found.name)
    if isinstance(bet, parts.Changes):
        bet = parts.bet({"base": found.bet, **bet})
        if bet.ramp == found.bet.ramp:  # so it must still suit the game and the count
            found, bet = replace(found, bet=bet), None
    plays = None if indices is None else parts.indices(indices)
    bet, bet_hints = (None, NO_HINTS) if bet is None else parts.bet_with_hints(bet)
    strategy = _with_parts(found, count, plays, bet)
    bets.check_it_stays(strategy.bet, strategy.count, rules)
    kept = replace(
        found, indices=found.indices if indices is None else (), bet=found.bet if bet is None else bets.Bet()
    )
    if found.rules and (indices is not None or bet is not None) and not misfits(kept, rules):
        # What it keeps suits this game, and its new parts were chosen for it.
        strategy = replace(strategy, rules=rules)
    doubts = misfits(strategy, rules)
    if system := strategy.count:
        given = plays if isinstance(plays, IndexSet) else IndexSet(())
        of_files = [misfit_of_file(hints, system, rules) for hints in (given.hints, bet_hints)]
        doubts = [*misfits_of_count(kept, system), *doubts, *of_files, misfit_of_set(given, system, rules)]
    for doubt in filter(None, doubts):
        warn(doubt)
    return strategy


def _with_parts(
    found: Strategy, count: CountLike | None = None, indices: IndicesLike | None = None, bet: BetLike | None = None
) -> Strategy:
    plays = found.indices if indices is None else parts.indices(indices)
    betting = found.bet if bet is None else parts.bet(bet)
    own = found.count or (isinstance(plays, IndexSet) and plays.system) or count_of("hi-lo")
    if count is None:
        system = own if plays or betting.ramp else found.count
    else:
        system = count_of({"base": own, **count} if isinstance(count, parts.Changes) else count)
    for index in plays:
        if index.action != "insure" and index.dealer not in column_names(found.chart.exposed):
            shown = "both dealer cards show" if found.chart.exposed else "one dealer card shows"
            raise InputError(f"the index to {index.play} was made for another game: in this one {shown}")
    origin = {key: value for key, value in found.origin.items() if key != COMPUTED_INDICES or indices is None}
    return replace(found, count=system, indices=tuple(plays), bet=betting, origin=origin)


def _find(source: object, rules: Rules, reading: Reading) -> Strategy:
    if isinstance(source, Strategy):
        return source
    if isinstance(source, Chart):
        return Strategy(source, name="chart")
    if callable(source):
        asked = FunctionStrategy(source)
        return Strategy(function_chart(rules, asked), name=asked.name)
    if not isinstance(source, str | Path):
        raise InputError(f"a strategy is a name, a file, a chart or a function, not {quoted(source)}")
    if isinstance(source, str) and source in _ON_BASIC:
        basic = Strategy(calculator(rules).basic, name=source, rules=rules, origin={"built_in": source})
        found = _with_parts(basic, **_ON_BASIC[source][1])
        return with_hi_lo_indices(found, rules) if source == "hi-lo" else found
    if isinstance(source, str) and source in PLAYERS:
        chart = Chart.from_totals(PLAYERS[source], NEEDS_EXPOSED.get(source, rules.exposed))
        return Strategy(chart, name=source, origin={"built_in": source})
    if not source or not exists(source):
        if isinstance(source, str) and source in COUNTERS:  # a file by such a name was read before these were built in
            return counter(source, rules)
        raise unknown("strategy or file", str(source), built_in_strategies() | COUNTERS)
    strategy = read_strategy(Path(source), rules, reading)
    check_fits(strategy.chart, rules, str(source))
    warn_of_oddities(strategy, rules, str(source))
    return strategy


def warn_of_oddities(strategy: Strategy, rules: Rules, source: str) -> None:
    chart = strategy.chart
    if not rules.hit_21 and any((chart.codes[row] != S).any() for row, (total, _) in enumerate(TOTALS) if total == 21):
        warn(f"{source} hits 21, or does not stand on it; here a hand of 21 stands by itself")
    if rules.surrender == "none" and not strategy.rules and chart.probabilities[:ROWS, :, [RH, RS, RP]].any():
        warn(f"{source} was made for another game: it surrenders, which this one doesn't allow, so its fallbacks apply")
