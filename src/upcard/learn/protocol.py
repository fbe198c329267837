"""What a run asks of a learner, and what it gives one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from upcard.engine.random import stream_of
from upcard.games.rules import Rules
from upcard.settings import Settings
from upcard.storage.checkpoints import State
from upcard.strategy.chart import Chart
from upcard.strategy.strategy import Strategy


class LearnerSettings(Settings):
    """The base of every learner's settings. Declare each as a Pydantic field."""

    start: str | None = None
    """A strategy to start from. The run reports the cells that were changed, and what each gained."""

    @property
    def wants_exact_fitness(self) -> bool:
        return False


@dataclass(frozen=True)
class Context:
    """What a run gives a learner."""

    rules: Rules
    seed: int
    """This learner's own, made from the run's seed and its name."""
    start: Chart | None
    """The chart that its `start` setting names."""
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
    """Like the built-in `map`, on the run's threads."""
    load_chart: Callable[[str], Chart]
    folder: Path
    """For any files of its own. It may not exist yet."""
    exact_fitness: Callable[[Chart], NDArray[np.float64]] | None = None
    """Each dealer column's share of a chart's exact EV, given only where the settings ask for it."""

    def stream(self, *purpose: str | int) -> int:
        """A 64-bit seed for one purpose, such as one step. Seeding each step anew makes resuming exact."""
        return stream_of(self.seed, *purpose)


class Learner(ABC):
    """Subclass this, and name the class in the `upcard.learners` entry-point group."""

    Settings: ClassVar[type[LearnerSettings]] = LearnerSettings

    rounds: int = 0
    """Rounds played so far, one for each player, replays included."""

    def __init__(self, settings: Any, context: Context) -> None:
        self.settings = settings
        self.context = context

    @property
    @abstractmethod
    def progress(self) -> float:
        """The share of the work that is done. At 1, the learner is finished."""

    @abstractmethod
    def advance(self) -> Mapping[str, float]:
        """Learn for about a second at most, and return this step's own columns of history.csv."""

    @abstractmethod
    def strategy(self) -> Chart | Strategy:
        """What has been learned so far."""

    @abstractmethod
    def save(self) -> State:
        """All that `restore` needs, as NumPy arrays and JSON values by name. The run itself keeps `rounds`."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Go on from what `save` returned. The settings may have changed since."""

    def probabilities(self) -> Chart | None:
        """A chart of probabilities for each cell, if the learner has them."""
        return None

    def details(self) -> dict[str, Any]:
        """Further entries for summary.json, asked for once learning has finished."""
        return {}
