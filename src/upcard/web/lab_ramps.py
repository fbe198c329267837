"""The page that sizes bets. An errand deals a game's cards into the cache of `ramp`, which then answers at once."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from upcard.api.ramp import Ramp, ramp
from upcard.errors import InputError
from upcard.formats.document import to_document
from upcard.games.rules import Rules
from upcard.simulation.flat_bets import RampSettings
from upcard.simulation.identity import digest
from upcard.storage.files import write_atomically, write_json
from upcard.storage.yaml_files import dump_yaml
from upcard.strategy.strategy import Strategy
from upcard.web.errands import Errand

_CHANGE_THE_CARDS = ("seats", "position", "spots", "leave", "rounds")
_SECONDS_UNTIL_ABANDONED, _MOST_AT_ONCE = 3, 4


@dataclass
class _Dealing:
    errand: Errand
    folder: TemporaryDirectory[str]
    asked_at: float = 0


class Ramps:
    def __init__(self) -> None:
        self.under_way: dict[str, _Dealing] = {}
        self.dealt: set[str] = set()
        self.lock = threading.Lock()

    def ask(self, strategy: Strategy, rules: Rules, given: Mapping[str, Any]) -> Ramp | Errand:
        """The best bets, or else the errand to wait for."""
        settings = RampSettings.parse(given).to_dict()
        cards = {key: settings[key] for key in _CHANGE_THE_CARDS if settings[key] is not None}
        work = digest([to_document(strategy), rules.to_dict(), cards])
        with self.lock:
            if work not in self.dealt:
                self._drop_abandoned(work)
                dealing = self.under_way[work] = self.under_way.get(work) or self._begin(strategy, rules, cards)
                dealing.asked_at = time.monotonic()
                if dealing.errand.running:
                    return dealing.errand
                # Where the command refuses the game or the bankroll, the call below judges this page's own.
                problem = None if dealing.errand.refused else dealing.errand.problem()
                self._drop(work)
                if problem:
                    raise InputError(f"the simulation failed: {problem}")
                self.dealt.add(work)
        return ramp(strategy, rules, workers=1, **settings)

    def close(self) -> None:
        for work in list(self.under_way):
            self._drop(work)

    def _begin(self, strategy: Strategy, rules: Rules, cards: Mapping[str, Any]) -> _Dealing:
        if len(self.under_way) >= _MOST_AT_ONCE:
            raise InputError(f"{_MOST_AT_ONCE} games are being simulated already; try again in a moment")
        folder = Path((kept := TemporaryDirectory(prefix="upcard-")).name)
        write_json(folder / "strategy.json", to_document(strategy))
        write_atomically(folder / "game.yaml", dump_yaml(rules.to_dict()))
        arguments = ["ramp", "strategy.json", "--game=game.yaml", *(f"--{key}={one}" for key, one in cards.items())]
        return _Dealing(Errand(arguments, folder, folder / "log"), kept)

    def _drop_abandoned(self, wanted: str) -> None:
        for work, dealing in list(self.under_way.items()):
            if work != wanted and time.monotonic() - dealing.asked_at > _SECONDS_UNTIL_ABANDONED:
                self._drop(work)

    def _drop(self, work: str) -> None:
        dealing = self.under_way.pop(work)
        dealing.errand.stop(patience=0)
        dealing.folder.cleanup()
