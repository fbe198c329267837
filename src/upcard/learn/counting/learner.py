"""The counting learner: a chart, then a count, then its indices and its bets, each stage on fresh cards."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from upcard.checkpoints import State
from upcard.engine.players import COUNTS, new_players
from upcard.engine.state import new_tables
from upcard.errors import warn
from upcard.learn.counting import kernels
from upcard.learn.counting.betting import Results
from upcard.learn.counting.evolution import Evolution
from upcard.learn.counting.questions import Question, index_plays, question_ids, questions_of
from upcard.learn.counting.settings import CountingSettings
from upcard.learn.counting.survey import Survey
from upcard.learn.genetic.search import seeded
from upcard.learn.protocol import Context, Learner
from upcard.learn.tally.agent import TallyAgent, TallySettings
from upcard.simulation.dealing import SimulationJob
from upcard.simulation.figures import ruin_for_ever
from upcard.strategy.bets import Bet
from upcard.strategy.chart import Chart
from upcard.strategy.codes import RP, P
from upcard.strategy.count import count
from upcard.strategy.document import from_document, to_document
from upcard.strategy.squares import UNSPLIT_ROW
from upcard.strategy.strategy import Strategy

# Each stage's share of the rounds. Indices and bets depend on each other, so they take turns.
_STAGES = (
    ("chart", 0.02),
    ("survey", 0.04),
    ("survey", 0.14),
    ("values", 0.0),
    ("bets", 0.02),
    ("indices", 0.08),
    ("bets", 0.05),
    ("indices", 0.40),
    ("bets", 0.25),
)
_CHUNK, _CHUNKS_IN_A_STEP, _GENERATIONS_IN_A_STEP, _SAMPLED_SHOES = 1 << 20, 8, 5, 40_000


class CountingLearner(Learner):
    Settings = CountingSettings
    settings: CountingSettings

    def __init__(self, settings: CountingSettings, context: Context) -> None:
        super().__init__(settings, context)
        settings.check_against(context.rules)
        self.rules = context.rules
        self.tally_agent = TallyAgent(TallySettings(rounds=self._budget(0)), context)
        self.current = Strategy(context.start or self.tally_agent.strategy(), settings.count)
        self.stage = self.done = 0
        self.state: State = {}
        """What the stages have gathered."""

    @property
    def progress(self) -> float:
        if self.stage == len(_STAGES):
            return 1
        return min(
            sum(share for _, share in _STAGES[: self.stage])
            + (self.done / self.settings.rounds) * bool(_STAGES[self.stage][1]),
            0.999,
        )

    def advance(self) -> Mapping[str, float]:
        name, stage = _STAGES[self.stage][0], self.stage
        if getattr(self, f"_learn_{name}")():
            self.stage, self.done = self.stage + 1, 0
        return {"stage": stage + 1, "indices": len(self.current.indices)}

    def strategy(self) -> Strategy:
        return Strategy(self.current.chart) if self.rules.decks == "infinite" else self.current

    def details(self) -> dict[str, Any]:
        results = self._results()
        bets = results.in_chips(self.settings)[1]
        risk = ruin_for_ever(*results.ev_and_variance(bets), self.settings.bankroll)
        if not results.beats_the_house:
            warn("no advantage over the house was found, so the learned strategy bets the minimum")
        elif risk > self.settings.risk:
            warn(
                f"even at the table minimum, a bankroll of {self.settings.bankroll:,.10g} "
                f"has a risk of ruin of {risk:.1%}"
            )
        return {
            "advantage_found": bool(results.beats_the_house),
            "risk_of_ruin": risk,
            "front": self.state.get("front", []),
        }

    def save(self) -> State:
        own = {"stage": self.stage, "done": self.done, "current": to_document(self.current)}
        return {**self.state, **own, **(self.tally_agent.save() if self.stage == 0 else {})}

    def restore(self, state: State) -> None:
        self.state = {name: value for name, value in state.items() if not name.startswith("tally_")}
        self.stage, self.done, self.current = (
            state["stage"],
            state["done"],
            from_document(state["current"], "the checkpoint"),
        )
        if self.stage == 0:
            self.tally_agent.restore(state)
            self.tally_agent.rounds = self.done
        elif self.stage == len(_STAGES):
            self._set_bets()

    @cached_property
    def questions(self) -> list[Question]:
        return questions_of(self.current.chart, self.rules)

    # Each stage takes one step, and returns whether it is complete.

    def _learn_chart(self) -> bool:
        if not self.context.start:
            self.tally_agent.advance()
            self.rounds = self.done = self.tally_agent.rounds
        chart = self.context.start or self.tally_agent.strategy()
        # A pair that isn't split is played as its total, so that the two can share their indices.
        codes = np.where(np.isin(chart.codes, (P, RP)), chart.codes, chart.codes[list(UNSPLIT_ROW)])
        self.current = replace(self.current, chart=Chart.from_codes(codes))
        return bool(self.context.start) or self.tally_agent.progress >= 1

    def _learn_survey(self) -> bool:
        """First every question; then only those that the shoe might turn."""
        if self.stage > 1 and self.settings.count:
            return True
        if "survey" not in self.state:
            self.state |= {
                "survey": np.zeros((len(self.questions) + 1, kernels.SURVEY_FIELDS)),
                "open": np.ones(len(self.questions), bool),
            }
        if not self._question(tallying=False):
            return False
        self.state["open"] = self._survey().open_questions
        return True

    def _learn_values(self) -> bool:
        if self.settings.count:
            return True
        survey = self._survey()
        evolution = Evolution(
            self.settings, lambda values: survey.score(values, self.settings.spread, self.settings.sit_out)
        )
        with seeded(self.context.stream("values", self.done)):
            population = [tuple(values) for values in self.state["population"]] if self.done else evolution.founders()
            for _ in range(min(_GENERATIONS_IN_A_STEP, self.settings.generations - self.done)):
                population = evolution.next_generation(population)
                self.done += 1
        self.state |= {"population": population, "front": evolution.front(population)}
        self.current = replace(
            self.current, count=count(self.state["front"][-1]["values"], name="learned", true_count=True)
        )
        return self.done >= self.settings.generations

    def _learn_bets(self) -> bool:
        if self.done == 0:
            self.state["by_count"] = np.zeros((COUNTS, 7))
        rounds = min(self._budget(self.stage) - self.done, 3 * _CHUNK * _CHUNKS_IN_A_STEP)
        job = SimulationJob(
            (replace(self.current, bet=Bet()),),
            self.rules,
            self.context.stream("bets", self.rounds),
            max(rounds, 1),
        )
        for totals in self.context.map(job, range(job.chunks)):
            self.state["by_count"] += totals["by_count"]
        if not self._played(job.rounds):
            return False
        self._set_bets()
        return True

    def _learn_indices(self) -> bool:
        if self.done == 0:
            self.state |= {
                "by_question": np.zeros((len(self.questions), 2 * kernels.TALLIED_COUNTS + 1, 6)),
                "dealt": 0,
            }
        if not self._question(tallying=True):
            return False
        results = self._results()
        ev, variance = results.ev_and_variance(results.units)
        averse = self.settings.count is None if self.settings.risk_averse is None else self.settings.risk_averse
        caution = averse * results.beats_the_house * ev / (2 * variance)
        plays = index_plays(self.questions, self.state["by_question"], self.state["dealt"], self.current.chart, caution)
        self.current = replace(self.current, indices=tuple(plays[: self.settings.max_indices]))
        return True

    def _question(self, tallying: bool) -> bool:
        left = max(self._budget(self.stage) - self.done, 1)
        chunks = min(2 * math.ceil(left / (2 * _CHUNK)), _CHUNKS_IN_A_STEP)
        players = new_players([self.current], self.rules)
        ids = question_ids(self.questions, self.state["open"], self.current.chart)

        def play(chunk: int) -> tuple[Any, ...]:
            tally = np.zeros_like(self.state["by_question"]) if tallying else np.zeros((0, 0, 0))
            survey, surpluses = (
                np.zeros_like(self.state["survey"]),
                np.zeros((_SAMPLED_SHOES * ("surpluses" not in self.state), 10)),
            )
            tables = new_tables(self.rules, self.context.stream("questions", self.rounds, chunk))
            rounds = min(math.ceil(left / chunks), _CHUNK)
            return (
                kernels.question_rounds(
                    tables, players, np.zeros(1, kernels.SCRATCH), ids, rounds, tally, survey, surpluses
                ),
                tally,
                survey,
                surpluses,
            )

        played = 0
        for (rounds, dealt), tally, survey, surpluses in list(self.context.map(play, range(chunks))):
            played += rounds
            self.state.setdefault("surpluses", surpluses[: max(dealt, 2)])
            if tallying:
                self.state["by_question"] += tally
                self.state["dealt"] += dealt
            else:
                self.state["survey"] += survey
        return self._played(played)

    def _played(self, rounds: int) -> bool:
        self.rounds += rounds
        self.done += rounds
        return self.done >= self._budget(self.stage)

    def _budget(self, stage: int) -> int:
        return max(round(_STAGES[stage][1] * self.settings.rounds), 1)

    def _survey(self) -> Survey:
        return Survey(self.state["survey"], self.state["surpluses"], self.questions)

    def _results(self) -> Results:
        return Results(self.state["by_count"], self.rules, self.settings.spread, self.settings.sit_out)

    def _set_bets(self) -> None:
        last = self.stage >= len(_STAGES) - 1
        self.current = replace(
            self.current,
            bet=self._results().in_chips(self.settings)[0] if last else self._results().in_units(),
        )
