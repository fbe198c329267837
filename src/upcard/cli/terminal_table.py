"""The practice table in a terminal: bet, see the cards, act, see the result, play again."""

import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from upcard.api.result import sections_of
from upcard.errors import InputError
from upcard.practice.saves import open_game, save_game, save_path, saved_names
from upcard.practice.session import Hint, Session
from upcard.practice.setup import DRILLS
from upcard.practice.view import statistics_sections, table_view
from upcard.practice.wording import house_rules, other_rules, pay_table
from upcard.reporting.sections import Section, percent, printable
from upcard.reporting.terminal import show_sections
from upcard.reporting.views import game_grid
from upcard.storage.files import exists, safe_name

_NAME_WIDTH = 10
HELP = """\
Between rounds, type a bet, or Enter for the same again.
In a round, type an action or its key. At any time:
  hint or ?          each action's exact EV
  count              show or hide the running and true counts
  drill KINDS        pairs, hard, soft, insurance, mistakes; or off
  check MODE         on a mistake: off, beep or hint
  rules, stats, chart, tally
  save NAME, open NAME
  help, quit"""


class TerminalTable:
    def __init__(self, session: Session, data: Path) -> None:
        self.session, self.data = session, data
        self.console = Console(highlight=False)
        self.path: Path | None = None
        self.unsaved = False
        self.commands: dict[str, Callable[[str], object]] = {
            "hint": lambda _: self._show_hint(self.session.hint()),
            "count": self._toggle_counts,
            "drill": self._drill,
            "check": lambda mode: self._prefer(checking=mode),
            "rules": lambda _: self._state_rules(),
            "stats": lambda _: self._show(statistics_sections(self.session)),
            "chart": lambda _: self._show(
                [game_grid(self.session.strategy.chart, self.session.rules, self.session.strategy.name)]
            ),
            "tally": lambda _: self._show(sections_of(self.session.table.tally)),
            "save": self._save,
            "open": lambda name: self.open(name) if self._may_leave() else None,
            "help": lambda _: self._say(HELP),
        }

    def run(self) -> None:
        self._state_rules(" Type help for the commands.")
        self._draw()
        _on_closing(_end_input)
        try:
            while (entry := self._ask()).lower() not in ("q", "quit", "exit") or not self._may_leave():
                try:
                    self._obey(entry)
                except InputError as error:
                    self._say(f"{str(error)[0].upper()}{str(error)[1:]}.", "yellow")
        except (EOFError, OSError, KeyboardInterrupt) as ending:
            _on_closing(signal.SIG_IGN)
            if self.unsaved:
                with suppress(OSError):  # the terminal may be gone
                    self._save("interrupted", asking=False)
            if isinstance(ending, KeyboardInterrupt):
                raise

    def open(self, name: str) -> None:
        path = Path(name) if name.endswith(".json") else save_path(self.data, name)
        if not exists(path):
            raise InputError(
                f"there is no saved game {name!r}. Saved games: {', '.join(saved_names(self.data)) or 'none'}"
            )
        self.session, self.path, self.unsaved = open_game(path), path, False

    def _ask(self) -> str:
        session = self.session
        if session.playing:
            keys, choices = session.preferences.keys, table_view(session)["choices"]
            return input(", ".join(f"{name} [{keys[action]}]" for action, name in choices.items()) + " > ").strip()
        humans = [seat for seat in session.seats if seat.kind == "human"]
        return input(
            f"Bet [{' '.join(f'{seat.bet:g}' for seat in humans)}] > " if humans else "Enter to deal > "
        ).strip()

    def _obey(self, entry: str) -> None:
        session = self.session
        word, _, rest = entry.partition(" ")
        word = {key.lower(): action for action, key in session.preferences.keys.items()}.get(word.lower(), word.lower())
        if word in ("q", "quit", "exit"):
            return
        if word in self.commands:
            self.commands[word](rest.strip())
            if word == "open":
                self._state_rules()
                self._draw()
            return
        if not session.playing:
            humans = [number for number, seat in enumerate(session.seats) if seat.kind == "human"]
            for number, amount in zip(humans, entry.lower().removeprefix("deal").split(), strict=False):
                session.change_bet(number, "set", amount)
            session.deal()
        elif hint := session.act(f"{word} {rest.strip().lower()}" if word == "free" else word):
            self.unsaved = True
            self.console.bell()
            self._say("That is not the strategy's play. Choose again; your second choice stands.", "yellow")
            if session.preferences.checking == "hint":
                self._show_hint(hint)
            return
        self.unsaved = True
        self._draw()

    def _state_rules(self, ending: str = "") -> None:
        rules = self.session.rules
        self._say(f"{other_rules(rules)}.{ending}")
        if house := house_rules(rules):
            self._say(" · ".join(house), "yellow")
        for pays, hands in pay_table(rules).items():
            self._say(f"Bonus {pays}: {' · '.join(hands)}", "yellow")

    def _draw(self) -> None:
        view = table_view(self.session)
        self._say("")
        if view["dealer"]:
            self.console.print(
                Text.assemble(
                    f"{'Dealer':{_NAME_WIDTH}} ",
                    self._cards(view["dealer"]),
                    Text(" [??]" * view["dealer"]["hidden"], "dim"),
                )
            )
        for seat in view["seats"]:
            for hand in seat["hands"]:
                notes = (
                    f"  {_bets(hand)}"
                    + ", insured" * hand["insured"]
                    + (f"  {hand['result']} {hand['net']:+,.10g}" if hand["result"] else "")
                    + f" ({hand['note']})" * bool(hand["note"])
                )
                self.console.print(
                    Text.assemble(
                        f"{printable(seat['name']):{_NAME_WIDTH}} ",
                        self._cards(hand["hand"]),
                        notes,
                        "  <" * hand["active"],
                    )
                )
            if seat["insurance_net"] is not None:
                self._say(f"{'':{_NAME_WIDTH}} insurance {seat['insurance_net']:+,.10g}")
        if facts := list(self._facts(view)):
            self._say(" · ".join(facts), "dim")

    def _facts(self, view: dict[str, Any]) -> Iterator[str]:
        shown, counts, shoe = self.session.preferences, view["counts"], self.session.table.shoe
        for seat in self.session.seats:
            if seat.kind != "empty" and not view["playing"]:
                yield f"{seat.name}: {seat.balance:,.10g} chips" + f", debt {seat.debt:,.10g}" * bool(seat.debt)
        if counts and shown.show_running_count:
            yield f"running count {counts['running']:+g}"
        if counts and shown.show_true_count:
            yield f"true count {counts['true']:+.1f}"
        if counts and not view["playing"]:
            yield "shuffling next" if shoe.spent else f"{shoe.dealt} of {shoe.size} cards dealt"
        if shown.drills:
            yield "drill: not a fair shoe"

    def _cards(self, hand: dict[str, Any]) -> Text:
        cards = [
            Text(f"[{card['rank']}{card['suit']}]", "bold red" if card["suit"] in "♥♦" else "bold")
            for card in hand["cards"]
        ]
        total = f" {'soft ' * hand['soft']}{hand['total']}" * self.session.preferences.show_values
        return Text(" ").join(cards) + Text(total)

    def _show_hint(self, hint: Hint) -> None:
        names = table_view(self.session)["choices"]
        values = ", ".join(
            f"{names[action]} {percent(ev, 1)}" for action, ev in sorted(hint.evs.items(), key=lambda item: -item[1])
        )
        self._say(f"{self.session.strategy.name} says {names[hint.play]}. EV: {values}", "cyan")

    def _toggle_counts(self, _: str) -> None:
        self.session.table.shoe.running_count()
        show = not self.session.preferences.show_true_count
        self._prefer(show_running_count=show, show_true_count=show)

    def _drill(self, kinds: str) -> None:
        if not kinds:
            raise InputError(f"name the drills, from {', '.join(DRILLS)}; or say off")
        self._prefer(drills=[] if kinds == "off" else kinds.replace(",", " ").split())

    def _prefer(self, **changes: object) -> None:
        self.session.set_preferences(changes)
        self._draw()

    def _save(self, name: str, asking: bool = True) -> None:
        path = save_path(self.data, name) if name else self.path
        if path is None:
            raise InputError("give the game a name, as in: save evening")
        if path != self.path and exists(path):
            if not asking:
                path = save_path(self.data, safe_name(name, saved_names(self.data)))
            elif not _agrees(f"Replace the saved game {path.stem}?"):
                return
        save_game(self.session, path)
        self.path, self.unsaved = path, False
        self._say("\n" * (not asking) + f"Saved. To go on later: upcard play --open {path}")

    def _may_leave(self) -> bool:
        return not self.unsaved or _agrees("This game is not saved. Leave it?")

    def _show(self, sections: list[Section]) -> None:
        show_sections(self.console, sections)

    def _say(self, text: str, style: str = "") -> None:
        self.console.print(Text(printable(text), style), soft_wrap=True)


def _bets(hand: dict[str, Any]) -> str:
    bets = {"bet": hand["stake"], "free bet": hand["free"]}
    return " + ".join(f"{name} {amount:,.10g}" for name, amount in bets.items() if amount)


def _on_closing(handler: Any) -> None:
    for name in {"SIGHUP", "SIGTERM"} & set(dir(signal)):
        signal.signal(getattr(signal, name), handler)


def _end_input(*_: object) -> None:
    raise EOFError


def _agrees(question: str) -> bool:
    return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
