"""A policy's simulated value."""

import numpy as np

from upcard.env.agents import Agent
from upcard.env.batch import Batch
from upcard.env.policies import play_policy
from upcard.simulation.estimates import Estimate, Moments


def policy_ev(agent: Agent, batch: Batch, rounds: int, seed: int) -> Estimate:
    """Tables are independent even where a shoe lasts, so the error comes from the sums by table."""
    by_table = np.zeros((batch.size, 2))
    for results, taking_part in play_policy(agent, batch, rounds, seed):
        by_table += np.column_stack([taking_part, results])
    moments = Moments(min(rounds, batch.size), by_table.sum(0), np.einsum("ti,tj->ij", by_table, by_table))
    return moments.estimate(lambda sums: sums[1] / sums[0])
