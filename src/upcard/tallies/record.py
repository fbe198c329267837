"""A tally: its counts, adding to them, erasing them and keeping them."""

import re
from collections.abc import Iterable

import numpy as np

from upcard.errors import InputError, quoted
from upcard.games.actions import HIT, PLAYS, SPLIT
from upcard.games.rules import Rules
from upcard.games.squares import PARTS, column_names
from upcard.storage.checkpoints import State
from upcard.strategy.chart import locate
from upcard.tallies.classic import ClassicView
from upcard.tallies.recording import as_numbers, new_counts, new_paths
from upcard.tallies.values import Values


class TallyRecord:
    """Only a `traced` tally notes where each draw led; the paths of any other are empty."""

    def __init__(self, rules: Rules, traced: bool) -> None:
        self.rules = rules
        self.counts = new_counts()
        self.action_sums, self.transitions = new_paths(len(column_names(rules.exposed)) if traced else 0)

    @property
    def traced(self) -> bool:
        return bool(self.action_sums.size)

    def add(self, other: "TallyRecord") -> None:
        as_numbers(self.counts)[:] += as_numbers(other.counts)
        self.action_sums += other.action_sums
        self.transitions += other.transitions

    def classic(self) -> ClassicView:
        return ClassicView(self.counts, self.rules)

    def values(self) -> Values:
        return Values(self.action_sums, self.transitions, self.counts, self.rules)

    def save(self) -> State:
        return {
            "tally_counts": as_numbers(self.counts),
            "tally_figures": self.action_sums,
            "tally_leads": self.transitions,
        }

    def restore(self, state: State) -> None:
        as_numbers(self.counts)[:] = state["tally_counts"]
        if state["tally_figures"].shape == self.action_sums.shape:
            self.action_sums[:], self.transitions[:] = state["tally_figures"], state["tally_leads"]

    def erase(self, targets: Iterable[str]) -> None:
        """Each target is `everything`, a part, an action, or a square such as `hard 16 vs 10` or `hard 16 vs
        insure`."""
        for target in (str(target).strip() for target in targets):
            word = {"draw": "hit", "all": "everything"}.get(target.lower(), target.lower())
            if word == "everything":
                self.erase([*PARTS, "insurance"])
            elif word == "insurance":
                self.counts["insured"] = self.counts["declined"] = 0
            elif word in PARTS:
                self._erase_squares(slice(PARTS[word].start, PARTS[word].stop), slice(None))
            elif word in PLAYS:
                self._erase_play(PLAYS.index(word))
            else:
                row, column = parse_square(target, self.rules.exposed)
                if column is None:
                    self.counts["insured"][0, row] = self.counts["declined"][0, row] = 0
                else:
                    self._erase_squares(slice(row, row + 1), slice(column, column + 1))

    def _erase_squares(self, rows: slice, columns: slice) -> None:
        for field in ("plays", "visits", "could_double"):
            self.counts[field][0, rows, columns] = 0
        self.action_sums[:, rows, columns] = self.transitions[:, rows, columns] = 0

    def _erase_play(self, play: int) -> None:
        self.counts["plays"][0, :, :, play] = self.action_sums[:, :, :, play, 1:] = 0
        if play in (HIT, SPLIT):
            self.transitions[:, :, :, int(play == SPLIT)] = 0


def parse_square(text: str, exposed: bool) -> tuple[int, int | None]:
    """A row, and a column or None for insurance."""
    parts = re.fullmatch(r"(hard|soft|pair) *(\w+) *(?:,|:| vs?\.? | against ) *(.+)", text.strip(), re.IGNORECASE)
    if not parts:
        raise InputError(
            f"{quoted(text)} is not a square such as 'hard 16 vs 10', an action ({', '.join(PLAYS)}), "
            f"a part ({', '.join(PARTS)}, insurance) or 'everything'"
        )
    hand, dealer = f"{parts[1].lower()} {parts[2].upper().replace('T', '10')}", parts[3].lower()
    if dealer in ("insure", "insurance"):
        return locate(hand, "A", False)[0], None
    return locate(hand, {"a": "A", "t": "10"}.get(dealer, dealer), exposed)


def record_from(state: State, rules: Rules) -> TallyRecord:
    """From a learner's checkpoint, or from a bankroll study's totals, which hold only the counts."""
    tally = TallyRecord(rules, traced=bool(np.size(state.get("tally_figures", ()))))
    if "tally" in state:
        as_numbers(tally.counts)[:] = state["tally"]
    else:
        tally.restore(state)
    return tally
