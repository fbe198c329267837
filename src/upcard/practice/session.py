"""The practice game: seats, bets, checking and drills, over one table."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from upcard.engine.players import new_players
from upcard.errors import InputError, collected_warnings
from upcard.exact.effects import removal_effects
from upcard.games.rules import MAX_BET, MAX_SEATS, Rules
from upcard.loading.fit import misfits
from upcard.loading.library import strategy_for
from upcard.practice.coach import Coach, Hint
from upcard.practice.countdown import Countdown
from upcard.practice.counting import ShoeCount, judge_bet, judge_counts, ramp_bet
from upcard.practice.drills import check_drills, obstacle_to, stack_drill
from upcard.practice.player import Player
from upcard.practice.scorecard import Scorecard, Verdict, with_mistake
from upcard.practice.seats import (
    affordable,
    after_round,
    changed_seats,
    check_bet,
    first_seats,
    loan_for,
    way_of_betting,
    with_bet,
)
from upcard.practice.session_table import SessionTable
from upcard.practice.setup import Mistake, Preferences, Seat, default_styles
from upcard.practice.shoe import Shoe, countable_decks
from upcard.settings import parse_number, whole
from upcard.strategy.count import Count
from upcard.strategy.strategy import Strategy

_LARGEST_COUNT = 999


class Session:
    def __init__(self, rules: Rules, strategy: Strategy | None = None, seed: int | None = None) -> None:
        self.rules, self.seats = rules, first_seats(rules)
        self.preferences = Preferences.parse({"styles": default_styles(rules.table_min)})
        self.mistakes: list[Mistake] = []
        self.decisions = 0
        self.scorecard = Scorecard()
        self.warned = False
        """Whether a wrong try at the decision or the bet at hand has been stopped already."""
        self.unasked = 0
        """Rounds since the count was asked for."""
        self._remarks: list[str] = []
        self.table = SessionTable([Player("")], rules, seed)
        self.players: dict[int, Player] = {}
        self.set_strategy(strategy or strategy_for("basic", rules))

    @property
    def playing(self) -> bool:
        return self.table.turn is not None

    @property
    def humans(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.kind == "human"]

    @property
    def strategy(self) -> Strategy:
        return self.coach.strategy

    @property
    def system(self) -> Count:
        """The one count that is shown, asked for, and played by."""
        return self.strategy.count or self.preferences.count

    @property
    def count(self) -> ShoeCount:
        """Once the cut card is out and the round is over, it is that of the fresh shoe that the next bet is made on."""
        shoe = self.table.shoe
        return ShoeCount(Shoe(self.rules, 0) if shoe.spent and not self.playing else shoe, self.system)

    @property
    def asking(self) -> bool:
        """Whether the count has to be given, or skipped, before the next round."""
        shoe, due = self.table.shoe, 0 < self.preferences.ask_every <= self.unasked
        return bool(due and self.humans and shoe.size and not (shoe.spent or self.playing))

    def take_remarks(self) -> list[str]:
        """What the dealer or the coach has had to say since this was last called."""
        remarks, self._remarks = self._remarks, []
        return remarks

    def set_strategy(self, strategy: Strategy) -> None:
        if strategy.count:
            countable_decks(self.rules)
        self.coach = Coach(strategy, self.rules)
        self.misfits = misfits(strategy, self.rules)
        """Why the hints may be wrong for this game."""
        self._seat_players()
        self._suggest_ramp_bets()

    def set_rules(self, rules: Rules) -> None:
        """With a new shoe."""
        self._between_rounds("the rules")
        if (strategy := _carried_over(self.strategy, self.rules, rules)) is None:
            self._remarks.append(f"{self.strategy.name} can't be played in this game, so the strategy is now basic.")
        old, self.table = self.table, SessionTable([Player("")], rules)
        self.table.rounds = old.rounds
        if rules.exposed == self.rules.exposed:
            self.table.tally_record.add(old.tally_record)
        else:
            self.mistakes, self.decisions = [], 0
        self.rules, self.players, self.warned, self.unasked = rules, {}, False, 0
        self.preferences = self.preferences.replace(
            drills=[drill for drill in self.preferences.drills if not obstacle_to(drill, rules, self.mistakes)]
        )
        self.seats = [
            self._solvent(seat.replace(bet=min(max(seat.bet, rules.table_min), rules.table_max or MAX_BET)))
            for seat in self.seats
        ]
        self.set_strategy(strategy or strategy_for("basic", rules))

    def set_seats(self, changes: list[Mapping[str, Any]]) -> None:
        """For each seat, the keys that change."""
        self._between_rounds("the seats")
        changed = changed_seats(self.seats, changes)
        self.seats = [self._solvent(seat.replace(bet=seat.bet or self.rules.table_min)) for seat in changed]
        self.seat_new_players()
        self._suggest_ramp_bets()

    def seat_new_players(self) -> None:
        """Which clears the table of cards."""
        self.players = {}
        self._seat_players()

    def set_preferences(self, changes: Mapping[str, Any]) -> None:
        preferences = self.preferences.replace(**changes)
        check_drills(preferences.drills, self.rules, self.mistakes)
        if "count" in changes and self.strategy.count not in (None, preferences.count):
            raise InputError(f"{self.strategy.name} plays by its own count, {self.system.name}")
        if "judge_bets" in changes and preferences.judge_bets and not self.strategy.bet.ramp:
            raise InputError(f"{self.strategy.name} has no ramp to judge bets by: choose a strategy such as hi-lo")
        if "ask_every" in changes and preferences.ask_every:
            countable_decks(self.rules)
        self.preferences = preferences
        self._seat_players()

    def change_bet(self, number: int, change: str, amount: object = 0) -> None:
        """`add`, `minus` or `set` an amount; or `clear`, `min`, `all`, `half` or `double`."""
        self._between_rounds("a bet")
        number = whole("seat", number, 0, MAX_SEATS - 1)
        self.seats[number] = with_bet(self.seats[number], self.rules, change, amount)

    def deal(self) -> bool:
        """Returns False, and deals nothing, if checking is on and this is the first try at a wrong bet."""
        self._between_rounds("the cards")
        if self.asking:
            raise InputError("give the count first, or skip the question")
        for number in self.humans:
            check_bet(self.seats[number], self.rules, self.seats[number].bet)
        if not self.warned and self._stops_bets():
            return False
        self.warned = False
        self.unasked += bool(self.preferences.ask_every)
        if drills := self.preferences.drills:
            spots = [spot for spot, number in enumerate(self.players) if number in self.humans or not self.humans]
            if stack_drill(self.table, self.coach, drills, self.mistakes, spots):
                self._remarks.append("The shoe was shuffled, to find the cards for the drill.")
        elif self.humans:
            self.scorecard = self.scorecard.replace(rounds=self.scorecard.rounds + 1)
        self.table.log.clear()
        self.table.deal({self.players[number]: self.seats[number].bet for number in self.humans})
        self._after_play()
        return True

    def leave_shoe(self) -> None:
        """For a fresh one, as a counter changes tables."""
        self._between_rounds("the shoe")
        self.table.shoe.shuffle()
        self.warned, self.unasked = False, 0
        self.seat_new_players()
        self._suggest_ramp_bets()

    def hint(self) -> Hint:
        if not self.playing:
            raise InputError("there is no decision to give a hint for")
        return self.coach.hint(self.table)

    def act(self, action: str) -> Hint | None:
        """Returns a hint, and plays nothing, if checking is on and this is the first wrong try."""
        action = self.table.named(action)
        if not self.warned and self._stops_play(action):
            return self.hint()
        self.warned = False
        self.table.act(action)
        self._after_play()
        return None

    def give_count(self, running: object, true: object = None) -> bool:
        """Answer the question, or with no `running` count skip it. Returns whether there was no error."""
        if not self.asking:
            raise InputError("the count is not being asked for")
        verdicts: list[Verdict] = []
        if running is not None:
            count, seat = self.count, self.seats[self.humans[0]]
            given = _count_given("running", running), _count_given("true", true) if count.divided else None
            verdicts += judge_counts(count, self.strategy.bet, seat, *given)
        self._score(verdicts)
        self._remarks += [verdict.remark for verdict in verdicts]
        self.unasked = 0
        return not any(verdict.wrong for verdict in verdicts)

    def give_countdown(self, countdown: Countdown, running: object) -> str:
        counted, verdict = countdown.judge(_count_given("running", running))
        self.scorecard = self.scorecard.with_countdown(counted)
        return verdict

    def _stops_play(self, action: str) -> bool:
        self.decisions += 1
        verdict, checking = self.coach.judge(self.table, action), self.preferences.checking != "off"
        self._score([verdict])
        if verdict.wrong:
            played, better = self.table.choice(action), self.table.choice(self.coach.play(self.table))
            fresh = Mistake.parse({**self.table.square, "played": played, "better": better})
            self.mistakes = with_mistake(self.mistakes, fresh, verdict.cost)
        self._remarks += [verdict.remark] * bool(verdict.remark and checking)
        self.warned = verdict.wrong and checking
        return self.warned

    def _stops_bets(self) -> bool:
        if not (self.preferences.judge_bets and self.strategy.bet.ramp):
            return False
        verdicts = [judge_bet(self.count, self.strategy.bet, self.seats[number]) for number in self.humans]
        self._score(verdicts)
        wrong = [verdict.remark for verdict in verdicts if verdict.wrong]
        self.warned = bool(wrong) and self.preferences.checking != "off"
        if self.warned:
            told = wrong if self.preferences.checking == "hint" else ["That is not the ramp's bet."]
            self._remarks += [*dict.fromkeys(told), "Your next bet stands."]
        return self.warned

    def _score(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in () if self.preferences.drills else verdicts:
            self.scorecard = self.scorecard.with_verdict(verdict)

    def _between_rounds(self, what: str) -> None:
        if self.playing:
            raise InputError(f"{what} can't change until this round is over")

    def _seat_players(self) -> None:
        for number, seat in enumerate(self.seats):
            if seat.kind != "empty":
                player = self.players.setdefault(number, Player(seat.name))
                player.strategy = self._strategy_at(seat) if seat.kind == "computer" else None
                player.balance, player.debt = seat.balance, seat.debt
                player.last_stake, player.last_net = seat.last_stake, seat.last_net
        self.table.players = list(self.players.values())
        if self.strategy.bet.ramp and (self.preferences.judge_bets or self.preferences.ask_every):
            removal_effects(self.rules)  # worked out now, so that the first error is priced as quickly as any other

    def _strategy_at(self, seat: Seat) -> Strategy:
        return replace(self.strategy, bet=way_of_betting(seat, self.preferences, self.strategy.bet))

    def _after_play(self) -> None:
        for number, player in self.players.items():
            seat = self.seats[number]
            self._announce_loan(seat, player.debt - seat.debt)
            seat = seat.replace(balance=player.balance, debt=player.debt)
            if not self.playing:
                seat = self._solvent(after_round(seat, player))
                player.balance, player.debt = seat.balance, seat.debt
                seat = seat.replace(bet=affordable(seat, self.rules, self._next_bet(seat, player)))
            self.seats[number] = seat

    def _next_bet(self, seat: Seat, player: Player) -> float:
        if seat.kind == "computer" or seat.style == "flat":
            return seat.bet
        strategy = self._strategy_at(seat)
        if strategy.bet.ramp:
            return ramp_bet(strategy.bet, self.count.betting, self.table.shoe, seat)
        return self.table.advised_bet(player, new_players([strategy], self.rules))

    def _suggest_ramp_bets(self) -> None:
        """Otherwise a bet that was suggested for another shoe or ramp would be judged wrong."""
        for number in self.humans if self.strategy.bet.ramp and not self.playing else ():
            if (seat := self.seats[number]).style == "strategy":
                self.seats[number] = seat.replace(bet=self._next_bet(seat, self.players[number]))

    def _solvent(self, seat: Seat) -> Seat:
        self._announce_loan(seat, loan := loan_for(seat, self.rules))
        return seat.replace(balance=seat.balance + loan, debt=seat.debt + loan)

    def _announce_loan(self, seat: Seat, loan: float) -> None:
        if loan:
            self._remarks.append(f"{seat.name}: short of money, and lent {loan:,.10g}.")


def _carried_over(strategy: Strategy, old: Rules, new: Rules) -> Strategy | None:
    """A built-in strategy is made anew for the game. Any other is kept as it is, if it can be played."""
    if strategy.count and new.decks == "infinite":
        return None
    with suppress(InputError), collected_warnings():  # the session states its misfits itself
        name = None if strategy.origin.get("edited") else strategy.origin.get("built_in")
        return strategy_for(name if name and strategy == strategy_for(name, strategy.rules or old) else strategy, new)
    return None


def _count_given(kind: str, given: object) -> float:
    with suppress(InputError):
        if abs(count := float(parse_number(given))) <= _LARGEST_COUNT:
            return count
    raise InputError(f"give the {kind} count as a number such as -2, from -{_LARGEST_COUNT} to {_LARGEST_COUNT}")
