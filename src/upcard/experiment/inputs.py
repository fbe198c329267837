"""The charts that a config names. A run keeps copies, so that it can be resumed and repeated from its folder alone."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from upcard.errors import InputError
from upcard.experiment.config import Config
from upcard.experiment.folder import INPUTS
from upcard.formats.document import to_document
from upcard.learn.protocol import CHART_SETTINGS, LearnerSettings
from upcard.loading.library import built_in_strategies, other_game, strategy_for
from upcard.storage.files import exists, safe_name, write_json
from upcard.strategy.strategy import Strategy


class Inputs:
    def __init__(self, config: Config) -> None:
        self.rules, self.folder = config.rules, config.folder
        self.copies: dict[str, Strategy] = {}
        self.config = replace(
            config,
            learners={
                name: replace(plan, settings=self._copied(plan.settings)) for name, plan in config.learners.items()
            },
        )

    def load(self, name: str) -> Strategy:
        if name in self.copies:
            return self.copies[name]
        beside_config = name not in built_in_strategies() and exists(self.folder / name)
        return strategy_for(self.folder / name if beside_config else name, self.rules)

    def parent(self, name: str) -> Strategy:
        strategy = self.load(name)
        if made_for := other_game(strategy, self.rules):
            raise InputError(
                f"the founder {name} was made for another game ({made_for}). To use it anyway, "
                "export it as CSV, which names no game"
            )
        return strategy

    def write(self, folder: Path) -> None:
        for name, strategy in self.copies.items():
            write_json(folder / name, to_document(strategy))

    def _copied(self, settings: LearnerSettings) -> LearnerSettings:
        copies = {
            key: self._copy(named, self.load(named))
            if isinstance(named, str)
            else tuple(self._copy(name, self.parent(name)) for name in named)
            for key, named in settings
            if key in CHART_SETTINGS and named is not None
        }
        return settings.model_copy(update=copies)

    def _copy(self, name: str, strategy: Strategy) -> str:
        if name in built_in_strategies():
            return name
        digest = hashlib.sha256(json.dumps(to_document(strategy)).encode()).hexdigest()[:8]
        copy = f"{INPUTS}/{safe_name(strategy.name)}-{digest}.json"
        self.copies[copy] = strategy
        return copy
