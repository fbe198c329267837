"""Strategies written as functions of the two hands."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from upcard.errors import InputError, quoted
from upcard.exact.graph import graph_of
from upcard.games.actions import (
    ACTIONS,
    CHOICE,
    CODES,
    MAY_DECLINE,
    MAY_SPLIT,
    MAY_STAND,
    RP,
    Action,
    P,
    actions_in,
)
from upcard.games.cards import VALUES, Hand
from upcard.games.presets import GameLike, load_game
from upcard.games.rules import Rules
from upcard.games.squares import (
    HANDS,
    ROWS,
    UNSPLIT_ROW,
    column_names,
    column_of,
)
from upcard.games.tables import Game, compiled
from upcard.strategy.chart import Chart, weights_of

PlayFunction = Callable[..., Any]
"""`play(hand, dealer)` or `play(hand, dealer, legal)`. It returns an action or its name, a chart code, True to hit
and False to stand, or a mapping of any of those to probabilities."""


class FunctionStrategy:
    """A user's function, with its answers checked."""

    def __init__(self, function: PlayFunction) -> None:
        self.function = function
        self.name = getattr(function, "__name__", "function")
        parameters = inspect.signature(function).parameters.values()
        self.knows_legal = (
            sum(one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters) > 2
        )

    def chances(self, hand: Hand, dealer: Hand, legal: int) -> list[float]:
        """The probability of each action."""
        where = f"the strategy {self.name!r}, given {hand} against {dealer},"
        try:
            answer = self.function(hand, dealer, actions_in(legal)) if self.knows_legal else self.function(hand, dealer)
        except Exception as error:
            raise InputError(f"{where} raised {type(error).__name__}: {error}") from error
        chances = [0.0] * len(Action)
        for choice, share in answer.items() if isinstance(answer, Mapping) else [(answer, 1.0)]:
            action = _action(choice, legal)
            # Asked only about early surrender, a function of two hands may name the play that it would make next.
            if action is not None and legal & MAY_DECLINE and not self.knows_legal and not legal >> action & 1:
                action = Action.DECLINE
            if action is None or not legal >> action & 1 or not isinstance(share, int | float) or not share >= 0:
                allowed = ", ".join(ACTIONS[one] for one in actions_in(legal))
                raise InputError(f"{where} returned {quoted(answer)}, which is not legal there. Choose from: {allowed}")
            chances[action] += share
        if abs(sum(chances) - 1) > 1e-9:
            raise InputError(f"{where} returned probabilities that add up to {sum(chances):g}, not 1")
        return chances


def _action(choice: object, legal: int) -> int | None:
    if isinstance(choice, bool | np.bool):
        return int(choice)
    if isinstance(choice, int | np.integer):
        return int(choice) if 0 <= choice < len(Action) else None
    if not isinstance(choice, str):
        return None
    if choice.capitalize() in CODES:
        code = CODES.index(choice.capitalize())
        return None if code in (P, RP) and not legal & (MAY_SPLIT | MAY_DECLINE) else int(CHOICE[legal, code])
    return ACTIONS.index(choice.lower()) if choice.lower() in ACTIONS else None


def chart_of(function: PlayFunction, game: GameLike = "standard") -> Chart:
    """The chart of a `function` of the player's and dealer's hands that depends only on totals.

    It is checked against every hand of the `game`. The chart never insures.

    >>> upcard.chart_of(lambda hand, dealer: hand.total < 17)["hard 16", "6"]
    'H'
    """
    return function_chart(load_game(game), FunctionStrategy(function))


def function_chart(rules: Rules, asked: FunctionStrategy) -> Chart:
    answers: dict[tuple[int, int], dict[int, tuple[list[float], Hand, Hand]]] = {}
    dealers = [
        (Hand(values), column_of(values))
        for values in combinations_with_replacement(VALUES, 1 + rules.exposed)
        if sum(values) != 21
    ]
    tables = compiled(rules)
    for hand, state in _hands_that_decide(tables):
        row = int(tables.hands["row"][state])
        for dealer, column in dealers:
            legal = int(tables.plays[state, column])
            chances = asked.chances(hand, dealer, legal)
            before, *hands = answers.setdefault((row, column), {}).setdefault(legal, (chances, hand, dealer))
            if before != chances:
                raise InputError(
                    f"{asked.name!r} plays {hands[0]} against {hands[1]} unlike {hand} against {dealer}, "
                    "so it is not a chart. "
                    "If it is random, return probabilities such as {'H': 0.76, 'S': "
                    "0.24}; or else play it at an upcard.Table"
                )
    weights = np.tile(weights_of("S"), (ROWS, len(column_names(rules.exposed)), 1))
    for row, column in np.ndindex(weights.shape[:2]):
        found = {legal: answer[0] for legal, answer in answers.get((row, column), {}).items()}
        weights[row, column] = (
            _codes(found, f"{asked.name!r} plays {HANDS[row]}") if found else weights[UNSPLIT_ROW[row], column]
        )
    for row in (HANDS.index("pair 2"), HANDS.index("pair A")) if rules.max_hands > 1 else ():
        # No other hand has these totals. Where the pair would be split but may not be, it hits.
        weights[UNSPLIT_ROW[row]] = np.where(
            weights[row][:, [P, RP]].any(1, keepdims=True), weights_of("H"), weights[row]
        )
    return Chart(weights)


def _hands_that_decide(tables: Game) -> Iterator[tuple[Hand, int]]:
    graph = graph_of(tables, ())
    for hand, state in zip(graph.hand, graph.state, strict=True):
        if (tables.plays[state] != MAY_STAND).any():
            yield Hand(np.repeat(VALUES, graph.hands.counts[hand]).tolist()), state


def _codes(answers: dict[int, list[float]], what: str) -> list[float]:
    """The codes, with their probabilities, that give these answers wherever they were asked."""
    plays = np.eye(len(Action))[CHOICE[list(answers)]].transpose(0, 2, 1).reshape(-1, len(CODES))
    wanted = np.ravel(list(answers.values()))
    weights = np.zeros(len(CODES))
    splits = any(legal & MAY_SPLIT for legal in answers)
    for code in range(len(CODES)):
        if splits or code not in (P, RP):
            weights[code] = max((wanted - plays @ weights)[plays[:, code] > 0].min(), 0)
    if abs(weights.sum() - 1) > 1e-9:
        raise InputError(
            f"{what} in a way that no chart code does, as it depends on the number of cards. Play it at an upcard.Table"
        )
    return [float(weight) for weight in weights / weights.sum()]
