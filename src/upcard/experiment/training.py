"""One learner within a run: its steps, its history, its checkpoints and its files."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from upcard.checkpoints import load_checkpoint, save_checkpoint
from upcard.engine.random import stream_of
from upcard.errors import InputError
from upcard.exact.calculator import calculator
from upcard.experiment.inputs import Inputs
from upcard.files import write_atomically, write_csv, write_json
from upcard.jit import clock
from upcard.learn.protocol import Context
from upcard.simulation.workers import Workers
from upcard.strategy.chart import Chart
from upcard.strategy.chart_csv import chart_csv
from upcard.strategy.document import to_document
from upcard.strategy.strategy import Strategy

CHECKPOINT_SECONDS = 1.0
RUN_STATE = "__run__"

Watcher = Callable[[str, float, Mapping[str, Any]], None]
"""Told a learner's name, its progress from 0 to 1, and its latest row of history."""


class Training:
    def __init__(self, name: str, inputs: Inputs, folder: Path, workers: Workers) -> None:
        config = inputs.config
        self.name, self.folder, self.rules, self.seed = name, folder, config.rules, config.seed
        self.plan = config.learners[name]
        settings = self.plan.settings
        self.start = inputs.load(settings.start).chart if settings.start else None
        context = Context(
            rules=self.rules,
            seed=stream_of(config.seed, "learner", name),
            start=self.start,
            map=workers.map,
            load_chart=lambda source: inputs.load(source).chart,
            folder=folder,
            exact_fitness=calculator(self.rules).column_evs if settings.wants_exact_fitness else None,
        )
        self.learner = self.plan.kind(settings, context)
        self.history: list[dict[str, Any]] = []
        self.changes: list[dict[str, Any]] = []
        self.details: dict[str, Any] | None = None

    @property
    def seconds(self) -> float:
        return float(self.history[-1]["seconds"]) if self.history else 0.0

    def restore(self) -> None:
        if state := load_checkpoint(self.folder):
            own = state.pop(RUN_STATE)
            self.learner.restore(state)
            self.learner.rounds, self.history, self.changes, self.details = (
                own[key] for key in ("rounds", "history", "changes", "details")
            )

    def note_change(self, changes: Mapping[str, Any]) -> None:
        self.changes.append({"step": len(self.history), "set": dict(changes)})
        self.details = None

    def intervene(self, action: str, argument: Any) -> None:
        """Do something that only some learners can, such as `erase`."""
        if not hasattr(self.learner, action):
            raise InputError(
                f"the {self.plan.method} learner {self.name!r} has no {'tally' if action == 'erase' else 'parents'}"
            )
        getattr(self.learner, action)(argument)

    def train(self, watch: Watcher | None, should_stop: Callable[[], bool]) -> None:
        next_save = clock() + CHECKPOINT_SECONDS
        while self.learner.progress < 1 and not should_stop():
            started = clock()
            columns = self.learner.advance()
            seconds = self.seconds + clock() - started
            row = {
                "step": len(self.history) + 1,
                "rounds": int(self.learner.rounds),
                "seconds": round(seconds, 4),
                "regret": self.regret(),
            }
            self.history.append(row | {name: _plain(value) for name, value in columns.items() if name not in row})
            self.details = None
            if watch:
                watch(self.name, min(self.learner.progress, 1), self.history[-1])
            if (now := clock()) > next_save:
                self.save()
                next_save = clock() + max(CHECKPOINT_SECONDS, 20 * (clock() - now))
        if self.details is None and not should_stop():
            self.details = self.learner.details()
        self.save()

    def strategy(self) -> Strategy:
        learned = self.learner.strategy()
        origin = {"method": self.plan.method, "seed": self.seed, "rounds": int(self.learner.rounds)}
        return replace(
            Strategy(learned) if isinstance(learned, Chart) else learned,
            name=self.name,
            rules=self.rules,
            origin=origin,
        )

    def regret(self) -> float | None:
        strategy, solver = self.strategy(), calculator(self.rules)
        return None if strategy.uses_count else solver.basic_ev - solver.ev(strategy.chart)

    def save(self) -> None:
        own = {
            "rounds": int(self.learner.rounds),
            "history": self.history,
            "changes": self.changes,
            "details": self.details,
        }
        save_checkpoint(self.folder, {**self.learner.save(), RUN_STATE: own})
        strategy = self.strategy()
        write_atomically(self.folder / "chart.csv", chart_csv(strategy.chart))
        write_json(self.folder / "strategy.json", to_document(strategy))
        if chances := self.learner.probabilities():
            write_json(self.folder / "probabilities.json", to_document(replace(strategy, chart=chances)))
        columns = list(
            dict.fromkeys(["step", "rounds", "seconds", "regret", *(name for row in self.history for name in row)])
        )
        write_csv(
            self.folder / "history.csv",
            columns,
            ([row.get(name) for name in columns] for row in self.history),
        )


def _plain(number: Any) -> float:
    return number if type(number) is int else float(number)
