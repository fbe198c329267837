"""The RL baseline: a network trained through the environment, and read out as a chart."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from upcard.env.agents import Agent
from upcard.env.batch import Batch
from upcard.env.kernels import ASK_BET, FIRST_BET, QUESTION, SHOWN_COUNT
from upcard.env.policies import chart_of_chances, read_policy
from upcard.learn.policy_value import policy_ev
from upcard.learn.protocol import Context, Learner
from upcard.learn.rl.settings import BaselineSettings, DqnSettings
from upcard.simulation.estimates import estimate_in, with_margin
from upcard.storage.checkpoints import State
from upcard.strategy.bets import bet
from upcard.strategy.chart import Chart
from upcard.strategy.strategy import Strategy

_SCORING_TABLES = 4096


class Baseline(Learner):
    Settings: ClassVar[type[BaselineSettings]] = BaselineSettings
    packages = ("torch", "stable-baselines3", "sb3-contrib", "gymnasium")
    settings: BaselineSettings

    def __init__(self, settings: BaselineSettings, context: Context) -> None:
        super().__init__(settings, context)
        # Imported late, so that a finished run can be shown without PyTorch.
        from upcard.learn.rl.network import Network

        self.network = Network(settings, context)

    @property
    def progress(self) -> float:
        spent, budget = self._spending()
        return spent / budget

    def _spending(self) -> tuple[int, int]:
        """What is spent, and the budget: in rounds if the settings give them, or else in steps."""
        settings = self.settings
        return (self.rounds, settings.rounds) if settings.rounds else (self.network.model.num_timesteps, settings.steps)

    def advance(self) -> Mapping[str, float]:
        spent, budget = self._spending()
        columns = self.network.train(self.progress, budget - spent)  # a round takes at least one step
        self.rounds += self.network.tables.rounds
        return columns

    def strategy(self) -> Chart | Strategy:
        """The chart is what the network plays at a count of zero."""
        chart = read_policy(
            lambda seen, masks: self.network.policy(*self.network.inputs(seen, masks)), self.network.observer
        )
        if not (self.settings.bets and self.settings.count):
            return chart
        counts = np.arange(-SHOWN_COUNT, SHOWN_COUNT + 1)
        seen = np.zeros((len(counts), len(self.network.observer.sizes())), np.int64)
        seen[:, QUESTION] = ASK_BET
        observations, masks = self.network.inputs(seen, np.zeros((len(counts), FIRST_BET), np.int8), counts)
        masks[:, FIRST_BET:] = 1
        units = np.array(self.settings.bets)[self.network.policy(observations, masks) - FIRST_BET]
        changes = np.append(True, np.diff(units) != 0)
        ramp = dict(zip(counts[changes].tolist(), units[changes].tolist(), strict=True))
        return Strategy(chart, self.settings.count, bet=bet(ramp=ramp)) if units.any() else chart

    def probabilities(self) -> Chart | None:
        return (
            chart_of_chances(self.network.observer, self.network.action_probabilities)
            if self.settings.algorithm == "ppo"
            else None
        )

    def details(self) -> dict[str, Any]:
        batch = Batch(_SCORING_TABLES, self.context.rules, **self.settings.env_options)
        with self.network.seeded("scoring"):
            agent = Agent(self.network.policy, self.network.observer)
            ev = policy_ev(agent, batch, self.settings.network_rounds, self.context.stream("network"))
        return {"env_steps": self.network.model.num_timesteps, "network_ev": ev.value, "network_stderr": ev.stderr}

    @classmethod
    def summary_lines(cls, entry: Mapping[str, Any]) -> list[str]:
        ev = with_margin(estimate_in(entry, "network_ev", "network_stderr"))
        return [f"the network itself has a simulated EV of {ev}."]

    def save(self) -> State:
        return self.network.save()

    def restore(self, state: State) -> None:
        self.network.restore(state)


class DqnBaseline(Baseline):
    Settings = DqnSettings
