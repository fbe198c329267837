"""Breed, play, choose the parents: the genetic search, a generation at a time."""

import random
from collections.abc import Mapping
from itertools import cycle, islice, product
from typing import Any, NamedTuple

import numpy as np
from deap import tools
from numpy.typing import NDArray

from upcard.errors import InputError
from upcard.learn.generators import seeded
from upcard.learn.genetic.filters import classic_filter, confident_filter
from upcard.learn.genetic.fitness import Tournament
from upcard.learn.genetic.genome import FOLLOW_TOTAL, Genes, Genome
from upcard.learn.genetic.settings import GeneticSettings
from upcard.learn.protocol import Context, HasParents, HasTally
from upcard.learn.schedule import value_at
from upcard.learn.tally.agent import CLASSIC_BALANCE, CLASSIC_BET
from upcard.storage.checkpoints import State
from upcard.strategy.chart import Chart
from upcard.tallies.record import TallyRecord


class Player(NamedTuple):
    seat: int
    fitness: float


class GeneticSearch(HasTally, HasParents):
    Settings = GeneticSettings
    packages = ("deap",)
    step_name = "generation"
    settings: GeneticSettings

    def __init__(self, settings: GeneticSettings, context: Context) -> None:
        super().__init__(settings, context)
        self.genome = Genome(context.rules)
        self.tally = TallyRecord(context.rules, traced=settings.filter == "confident")
        self.tournament = Tournament(settings, context, self.tally)
        self.generation = 0
        self.best_parent = 0
        founders = [context.load_chart(name) for name in settings.founders]
        founders += [context.start] * (settings.tables - len(founders)) if context.start else []
        with seeded(context.stream("founders")):
            self.parents: Genes = np.array([self.genome.random_genes() for _ in range(settings.tables)])
        self.put_parents(dict(enumerate(founders)))

    @property
    def progress(self) -> float:
        return self.generation / self.settings.generations

    def advance(self) -> Mapping[str, float]:
        settings = self.settings
        elapsed = self.generation / max(settings.generations - 1, 1)
        rate = value_at(settings.mutation_per_1000, elapsed)
        hands = 0 if self.context.exact_fitness else round(value_at(settings.hands, elapsed))
        with seeded(self.context.stream("generation", self.generation)):
            children = self._filtered(self._breed(rate / 1000))
            results = self._results(children, hands)
            self._choose_parents(children, results)
        self.generation += 1
        self.rounds += hands * settings.population
        best = results.sum(1).reshape(settings.tables, -1).max(1)
        balances = {f"balance_{n}": CLASSIC_BALANCE + CLASSIC_BET * won for n, won in enumerate(best.tolist(), 1)}
        diversity = float((children != _commonest(children)).mean())
        return {
            "mutation_per_1000": rate,
            "diversity": diversity,
            **({"hands": hands, **balances} if hands else {}),
        }

    def strategy(self) -> Chart:
        consensus = self.settings.result == "consensus"
        return self.genome.charts(_commonest(self.parents)[None] if consensus else self.parents[[self.best_parent]])[0]

    def probabilities(self) -> Chart:
        charts = self.parent_charts()
        return Chart(np.mean([one.probabilities for one in charts], 0), np.mean([one.insure for one in charts], 0))

    def save(self) -> State:
        return {
            **self.tally.save(),
            "parents": self.parents,
            "generation": self.generation,
            "best_parent": self.best_parent,
        }

    def restore(self, state: State) -> None:
        self.tally.restore(state)
        self.parents = np.resize(state["parents"], self.parents.shape)
        self.generation, self.best_parent = state["generation"], state["best_parent"] % len(self.parents)

    def parent_charts(self) -> list[Chart]:
        return self.genome.charts(self.parents)

    def put_parents(self, charts: Mapping[int, Chart]) -> None:
        for number, chart in charts.items():
            if not 0 <= number < len(self.parents):
                raise InputError(f"there is no parent {number + 1}: this search has {len(self.parents)}")
            self.parents[number] = self.genome.encode(chart)

    def _breed(self, rate: float) -> Genes:
        """Every parent mates with every parent, and the children are seated at random."""
        parents = self.parents.tolist()
        couples = list(product(parents, parents))
        random.shuffle(couples)
        children = parents[: self.settings.elitism]
        for mother, father in islice(cycle(couples), self.settings.population - len(children)):
            child, _ = tools.cxUniform(list(mother), list(father), 0.5)
            self.genome.mutate(child, rate)
            children.append(child)
        random.shuffle(children)
        return np.array(children)

    def _filtered(self, children: Genes) -> Genes:
        if self.settings.filter == "none":
            return children
        apply = classic_filter if self.settings.filter == "classic" else confident_filter
        return apply(children, self.genome, self.tally, self.settings.filter_tries)

    def _results(self, children: Genes, hands: int) -> NDArray[np.float64]:
        if self.context.exact_fitness:
            return np.array([self.context.exact_fitness(chart) for chart in self.genome.charts(children)])
        return self.tournament.winnings(*self.genome.decode(children), hands, self.generation)

    def _choose_parents(self, children: Genes, results: NDArray[np.float64]) -> None:
        apart = self.settings.judge == "columns"
        totals = np.zeros(len(self.parents))
        for column, scores in enumerate(results.T if apart else [results.sum(1)]):
            judged = self.genome.groups == column if apart else np.ones(children.shape[1], bool)
            winners = [player.seat for player in self._select(list(map(Player._make, enumerate(scores.tolist()))))]
            self.parents[:, judged] = children[winners][:, judged]
            totals += scores[winners]
        self.best_parent = int(totals.argmax())

    def _select(self, players: list[Player]) -> Any:
        size, tables = self.settings.table_size, self.settings.tables
        if self.settings.selection == "tournament":
            return tools.selTournament(players, tables, size)
        if self.settings.selection == "best-overall":
            return tools.selBest(players, tables)
        return [tools.selBest(players[first : first + size], 1)[0] for first in range(0, len(players), size)]


def _commonest(population: Genes) -> Genes:
    return np.asarray((population[..., None] == np.arange(FOLLOW_TOTAL + 1)).sum(0).argmax(1))
