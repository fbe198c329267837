"""The practice game: seats, bets, checking and drills, over one table."""

import math
import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from upcard.engine.players import new_players
from upcard.errors import InputError, unknown, warn
from upcard.exact.calculator import calculator
from upcard.games.actions import Action
from upcard.games.rules import MAX_BET, MAX_SEATS, Rules
from upcard.loading.fit import misfits, misfits_of_count
from upcard.loading.library import strategy_for
from upcard.practice.coach import action_evs
from upcard.practice.drills import check_drills, drill_cards, obstacle_to
from upcard.practice.session_table import SessionTable
from upcard.practice.setup import CLASSIC_STYLES, Mistake, Preferences, Seat, default_styles
from upcard.practice.shoe import countable_decks, place_cards
from upcard.practice.table import LOAN, Player
from upcard.settings import parse_number, whole
from upcard.strategy.bets import Bet, bet
from upcard.strategy.strategy import Strategy

_TRIES_PER_SHOE = 10
_OUTCOMES = {"blackjack": "won", "bust": "lost", "surrendered": "lost", "rescued": "lost"}


class Hint(NamedTuple):
    play: str
    """What the active strategy does."""
    evs: dict[str, float]


class Session:
    def __init__(self, rules: Rules, strategy: Strategy | None = None, seed: int | None = None) -> None:
        self.rules = rules
        self.seats = [Seat(kind="human", name="You", bet=rules.table_min, balance=100 * rules.table_min)]
        self.seats += [
            Seat(name=f"Player {number}", balance=100 * rules.table_min) for number in range(2, MAX_SEATS + 1)
        ]
        self.preferences = Preferences.parse({"styles": default_styles(rules.table_min)})
        self.mistakes: list[Mistake] = []
        self.decisions = 0
        self.warned = False
        """Whether a wrong try at the decision at hand has been stopped already."""
        self.table = SessionTable([Player("")], rules, seed)
        self.players: dict[int, Player] = {}
        self.set_strategy(strategy or strategy_for("basic", rules))

    @property
    def playing(self) -> bool:
        return self.table.turn is not None

    @property
    def misfits(self) -> list[str]:
        """Why the hints may be wrong for this game, or for the count that is shown."""
        return misfits(self.strategy, self.rules) + misfits_of_count(self.strategy, self.preferences.count)

    def set_strategy(self, strategy: Strategy) -> None:
        if strategy.count:
            countable_decks(self.rules)
        self._adviser = new_players([strategy], self.rules)
        self.preferences = self.preferences.replace(count=strategy.count or self.preferences.count)
        self.strategy = strategy
        self._seat_players()

    def set_rules(self, rules: Rules) -> None:
        """With a new shoe."""
        self._between_rounds("the rules")
        strategy = self._strategy_in(rules)
        old, self.table = self.table, SessionTable([Player("")], rules)
        self.table.rounds = old.rounds
        if rules.exposed == self.rules.exposed:
            self.table.tally_record.add(old.tally_record)
        else:
            self.mistakes = []
        self.rules, self.players = rules, {}
        self.preferences = self.preferences.replace(
            drills=[drill for drill in self.preferences.drills if not obstacle_to(drill, rules, self.mistakes)]
        )
        self.seats = [
            self._solvent(seat.replace(bet=min(max(seat.bet, rules.table_min), rules.table_max or MAX_BET)))
            for seat in self.seats
        ]
        self.set_strategy(strategy)

    def _strategy_in(self, rules: Rules) -> Strategy:
        """A built-in strategy on the basic chart gets the new game's. Any other is kept if it can be played."""
        strategy = self.strategy
        if rules.exposed != self.rules.exposed or (strategy.count and rules.decks == "infinite"):
            return strategy_for("basic", rules)
        if not (strategy.origin.get("built_in") and strategy.rules):
            return strategy
        # Indices and a ramp are still those of the game that they were made for.
        return replace(strategy, chart=calculator(rules).basic, rules=strategy.rules if strategy.count else rules)

    def set_seats(self, seats: list[Mapping[str, Any]]) -> None:
        self._between_rounds("the seats")
        if len(seats) != MAX_SEATS:
            raise InputError(f"the table has {MAX_SEATS} seats")
        changed = [
            Seat.parse({**old.to_dict(), **new}, f"seat {number}")
            for number, (old, new) in enumerate(zip(self.seats, seats, strict=True), 1)
        ]
        if all(seat.kind == "empty" for seat in changed):
            raise InputError("at least one seat must be taken")
        self.seats = [self._solvent(seat.replace(bet=seat.bet or self.rules.table_min)) for seat in changed]
        self.seat_new_players()

    def seat_new_players(self) -> None:
        """Which clears the table of cards."""
        self.players = {}
        self._seat_players()

    def set_preferences(self, changes: Mapping[str, Any]) -> None:
        preferences = self.preferences.replace(**changes)
        check_drills(preferences.drills, self.rules, self.mistakes)
        self.preferences = preferences
        self._seat_players()

    def change_bet(self, number: int, change: str, amount: object = 0) -> None:
        """`add`, `minus` or `set` an amount; or `clear`, `all`, `half` or `double`."""
        self._between_rounds("a bet")
        seat = self.seats[whole("seat", number, 0, MAX_SEATS - 1)]
        if (chips := float(parse_number(amount))) < 0:
            raise InputError("a bet can't be less than nothing")
        most = self.rules.table_max or MAX_BET
        bets = {
            "add": seat.bet + chips,
            "minus": max(seat.bet - chips, 0),
            "set": chips,
            "clear": 0,
            "all": math.floor(100 * min(seat.balance, most)) / 100,
            "half": seat.bet / 2,
            "double": 2 * seat.bet,
        }
        if change not in bets:
            raise unknown("change of bet", change, bets)
        self._check_bet(seat, wanted := round(bets[change], 2), building=change in ("add", "minus", "clear"))
        self.seats[number] = seat.replace(bet=wanted)

    def deal(self) -> None:
        self._between_rounds("the cards")
        humans = [number for number in self.players if self.seats[number].kind == "human"]
        for number in humans:
            self._check_bet(self.seats[number], self.seats[number].bet)
        if self.preferences.drills:
            self._stack_drill([spot for spot, number in enumerate(self.players) if number in humans or not humans])
        self.table.log.clear()
        self.table.deal({self.players[number]: self.seats[number].bet for number in humans})
        self._after_play()

    def hint(self) -> Hint:
        if not self.playing:
            raise InputError("there is no decision to give a hint for")
        return Hint(self._advised(), action_evs(self.table, counting=bool(self.strategy.indices)))

    def act(self, action: str) -> Hint | None:
        """Returns a hint, and plays nothing, if checking is on and this is the first wrong try."""
        action = self.table.named(action)
        if not self.warned:
            self.decisions += 1
            if action != self._advised():
                hint = self.hint()
                self._note_mistake(action, hint)
                if self.preferences.checking != "off":
                    self.warned = True
                    return hint
        self.warned = False
        self.table.act(action)
        self._after_play()
        return None

    def _advised(self) -> str:
        return self.table.advised_play(self._adviser)

    def _note_mistake(self, action: str, hint: Hint) -> None:
        cost = max(hint.evs[hint.play] - hint.evs[action], 0) * self.table.spot[1]
        played, better = (self.table.choices[Action[name.upper()]] for name in (action, hint.play))
        fresh = Mistake.parse({**self.table.square, "played": played, "better": better})
        before = next((one for one in self.mistakes if one.replace(times=0, cost=0) == fresh), fresh)
        others = [one for one in self.mistakes if one is not before]
        self.mistakes = sorted(
            [*others, before.replace(times=before.times + 1, cost=before.cost + cost)],
            key=lambda one: -one.cost,
        )

    def _stack_drill(self, spots: list[int]) -> None:
        """One deck may lack the cards for several hands, so try others, and then a fresh shoe."""
        chance = random.Random(self.table.place_in_shoe)
        for attempt in range(2 * _TRIES_PER_SHOE):
            if attempt == _TRIES_PER_SHOE:
                self.table.shoe.shuffle()
            drilled = spots[: max(2 * (_TRIES_PER_SHOE - attempt), 1)]
            with suppress(InputError):
                kind, chart = chance.choice(self.preferences.drills), self.strategy.chart
                dealt, drawn = drill_cards(kind, self.mistakes, self.rules, chart, len(self.players), drilled, chance)
                place_cards(self.table.shoe, dealt)
                if drawn:
                    first = self.table.cards_before_turn(drilled[0], self._adviser)
                    place_cards(self.table.shoe, dict(enumerate(drawn, first)), keeping=first)
                return

    def _check_bet(self, seat: Seat, amount: float, building: bool = False) -> None:
        if amount > (most := self.rules.table_max or MAX_BET):
            raise InputError(f"a bet of {amount:,.10g} is above the table's maximum of {most:,.10g}")
        if amount > seat.balance:
            raise InputError(f"a bet of {amount:,.10g} is more than the balance of {seat.balance:,.10g} ({seat.name})")
        if amount < self.rules.table_min and not building:
            raise InputError(
                f"a bet of {amount:,.10g} is below the table's minimum of {self.rules.table_min:,.10g} ({seat.name})"
            )

    def _between_rounds(self, what: str) -> None:
        if self.playing:
            raise InputError(f"{what} can't change until this round is over")

    def _seat_players(self) -> None:
        for misfit in self.misfits:
            warn(misfit)
        for number, seat in enumerate(self.seats):
            if seat.kind != "empty":
                player = self.players.setdefault(number, Player(seat.name))
                player.strategy = replace(self.strategy, bet=self._one_spot(seat)) if seat.kind == "computer" else None
                player.balance, player.debt = seat.balance, seat.debt
                player.last_stake, player.last_net = seat.last_stake, seat.last_net
        self.table.players = list(self.players.values())

    def _one_spot(self, seat: Seat) -> Bet:
        if seat.style in CLASSIC_STYLES:
            return self.preferences.styles[seat.style].as_bet()
        own = self.strategy.bet
        return (
            own.replace(spots=1, ramp={step.count_from: step.units for step in own.ramp})
            if seat.style == "strategy"
            else bet(seat.style)
        )

    def _after_play(self) -> None:
        for number, player in self.players.items():
            seat = self.seats[number].replace(balance=player.balance, debt=player.debt)
            if not self.playing:
                seat = self._solvent(
                    seat.replace(
                        last_stake=player.last_stake,
                        last_net=player.last_net,
                        statistics=_with_round(seat.statistics, player),
                    )
                )
                player.balance, player.debt = seat.balance, seat.debt
                seat = seat.replace(bet=self._next_bet(seat, player))
            self.seats[number] = seat

    def _next_bet(self, seat: Seat, player: Player) -> float:
        if seat.kind == "computer" or seat.style == "flat":
            return min(seat.bet, math.floor(seat.balance))
        records = new_players([replace(self.strategy, bet=self._one_spot(seat))], self.rules)
        # Once the cut card is out, the next bet is made on a fresh shoe.
        records["counter"]["counts"] &= not self.table.shoe.spent
        suggested = self.table.advised_bet(player, records)
        return min(max(suggested, self.rules.table_min), math.floor(seat.balance))

    def _solvent(self, seat: Seat) -> Seat:
        loan = (
            LOAN * max(math.ceil((math.ceil(self.rules.table_min) - seat.balance) / LOAN), 0) * (seat.kind != "empty")
        )
        return seat.replace(balance=seat.balance + loan, debt=seat.debt + loan)


def _with_round(statistics: Mapping[str, float], player: Player) -> dict[str, float]:
    added: Counter[str] = Counter(rounds=1, splits=len(player.hands) - 1)
    for hand in player.hands:
        outcome = _OUTCOMES.get(str(hand.result), str(hand.result))
        added.update([outcome, *[f"doubled_{outcome}"] * hand.doubled])
        added["blackjacks"] += len(player.hands) == 1 and len(hand.hand) == 2 and hand.hand.total == 21
    totals = {name: statistics.get(name, 0) + added[name] for name in {*statistics, *added}}
    return {**totals, "net": statistics.get("net", 0) + player.last_net}
