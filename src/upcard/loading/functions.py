"""Strategies written as functions of the two hands."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.errors import InputError, quoted
from upcard.exact.graph import graph_of
from upcard.games.actions import (
    ACTIONS,
    CHOICE,
    CODES,
    MAY_DECLINE,
    MAY_HIT,
    MAY_SPLIT,
    MAY_STAND,
    MAY_SURRENDER,
    RP,
    Action,
    P,
    actions_in,
)
from upcard.games.cards import VALUES, Hand
from upcard.games.play import chart_row
from upcard.games.presets import GameLike, load_game
from upcard.games.rules import Rules
from upcard.games.squares import (
    HANDS,
    ROWS,
    UNSPLIT_ROW,
    column_names,
    column_of,
    followed_row,
    in_chart_order,
)
from upcard.games.tables import Game, compiled
from upcard.strategy.chart import Chart, fitted, weights_of

PlayFunction = Callable[..., Any]
"""`play(hand, dealer)` or `play(hand, dealer, legal)`. It returns an action or its name, a chart code, True to hit
and False to stand, or a mapping of any of those to probabilities. Only one that takes `legal` is asked whether to
rescue a doubled hand."""

Answers = dict[int, list[float]]
"""By set of legal actions, the probability of each action."""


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
        if legal == MAY_STAND | MAY_SURRENDER and not self.knows_legal:
            return [float(action == Action.STAND) for action in Action]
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

    It is checked against every hand of the `game`. Where the game's chart has rows by cards held, it may depend on
    their number too. Only a function that takes `legal` is asked about rescue. The chart never insures.

    >>> upcard.chart_of(lambda hand, dealer: hand.total < 17)["hard 16", "6"]
    'H'
    """
    return function_chart(load_game(game), FunctionStrategy(function))


def function_chart(rules: Rules, asked: FunctionStrategy) -> Chart:
    answers = _answers(compiled(rules), asked)
    hands = in_chart_order(hand for hand, _ in answers)
    weights = np.tile(weights_of("S"), (len(hands), len(column_names(rules.exposed)), 1))
    for row, column in np.ndindex(weights.shape[:2]):
        hand = hands[row]
        own, later = answers.get((hand, column), {}), answers.get((f"{hand} (3+ cards)", column), {})
        wider = followed_row(hand, hands) if row >= ROWS else HANDS[UNSPLIT_ROW[row]]
        followed = weights[hands.index(wider), column] if wider else weights[row, column]
        if not (own or later) or (row >= ROWS and np.allclose(_actions(own) @ followed, np.ravel([*own.values()]))):
            weights[row, column] = followed
        # Where two cards leave a code's fallback open, it is the play with three.
        elif found := _codes(later | own) or _codes(own):
            weights[row, column] = found
        else:
            raise InputError(
                f"{asked.name!r} plays {hand} in a way that no chart code does, as it depends on the number of cards. "
                "Play it at an upcard.Table"
            )
    for row in (HANDS.index("pair 2"), HANDS.index("pair A")) if rules.max_hands > 1 else ():
        # No other hand has these totals. Where the pair would be split but may not be, it hits.
        weights[UNSPLIT_ROW[row]] = np.where(
            weights[row][:, [P, RP]].any(1, keepdims=True), weights_of("H"), weights[row]
        )
    return fitted(Chart(weights, hands=hands), rules)


def _answers(tables: Game, asked: FunctionStrategy) -> dict[tuple[str, int], Answers]:
    """By the row's name and the column."""
    rules = tables.rules
    answers: dict[tuple[str, int], Answers] = defaultdict(dict)
    examples: dict[tuple[str, int, int], tuple[Hand, Hand]] = {}
    dealers = [
        (Hand(values), column_of(values))
        for values in combinations_with_replacement(VALUES, 1 + rules.exposed)
        if sum(values) != 21
    ]
    for hand, state in _hands_that_decide(tables):
        name = chart_row(rules, tables.states[state])
        for dealer, column in dealers:
            legal = int(tables.plays[state, column])
            chances = asked.chances(hand, dealer, legal)
            first = examples.setdefault((name, column, legal), (hand, dealer))
            if answers[name, column].setdefault(legal, chances) != chances:
                raise InputError(
                    f"{asked.name!r} plays {first[0]} against {first[1]} unlike {hand} against {dealer}, "
                    "so it is not a chart. If it is random, return probabilities such as {'H': 0.76, 'S': 0.24}; "
                    "or else play it at an upcard.Table"
                )
    # A row for two cards alone meets its fallback only after a split, which a function may not have foreseen.
    dealt = {(name, column): example for (name, column, _), example in examples.items()}
    for row, column, legal, _ in tables.decisions:
        name = tables.rows[row]
        if legal & MAY_HIT and (f"{name} (3+ cards)", column) in dealt and (name, column) in dealt:
            with suppress(InputError):
                answers[name, column].setdefault(legal, asked.chances(*dealt[name, column], legal))
    return answers


def _hands_that_decide(tables: Game) -> Iterator[tuple[Hand, int]]:
    graph = graph_of(tables, ())
    for hand, state in zip(graph.hand, graph.state, strict=True):
        if (tables.plays[state] != MAY_STAND).any():
            yield Hand(np.repeat(VALUES, graph.hands.counts[hand]).tolist()), state


def _actions(answers: Answers) -> NDArray[np.float64]:
    """For each set of legal actions and each action in turn, the codes that take it."""
    return np.eye(len(Action))[CHOICE[list(answers)]].transpose(0, 2, 1).reshape(-1, len(CODES))


def _codes(answers: Answers) -> list[float] | None:
    """The codes, with their probabilities, that give these answers wherever they were asked."""
    plays = _actions(answers)
    wanted = np.ravel(list(answers.values()))
    weights = np.zeros(len(CODES))
    splits = any(legal & MAY_SPLIT for legal in answers)
    for code in range(len(CODES)):
        if splits or code not in (P, RP):
            weights[code] = max((wanted - plays @ weights)[plays[:, code] > 0].min(), 0)
    return [float(weight) for weight in weights / weights.sum()] if abs(weights.sum() - 1) <= 1e-9 else None
