"""SARSA: on-policy temporal-difference control (Sutton and Barto, 2018, section 6.4).

    Q(S, A) <- Q(S, A) + step size * (R + Q(S', A') - Q(S, A)),  where A' is the action that was taken in S'

R is 0 until the terminal step. A hand never returns to a state, so updating after the round is the same as during it.
"""

from upcard.compiling.jit import kernel
from upcard.games.records import Record, Records
from upcard.learn.textbook.action_values import (
    ActionValueLearner,
    ActionValueSettings,
    Agent,
    next_step_size,
    play_epsilon_greedy,
)


@kernel
def sarsa(game: Record, tables: Records, agent: Agent, steps: Records, episodes: int) -> float:
    q, total_reward = agent.q, 0.0
    for _ in range(episodes):
        length, reward = play_epsilon_greedy(game, tables[0], agent, steps)
        total_reward += reward
        for t in range(length):
            state, action = steps[t].state, steps[t].action
            target = reward if steps[t].terminal else q[steps[t + 1].state, steps[t + 1].action]
            q[state, action] += next_step_size(agent, state, action) * (target - q[state, action])
    return total_reward


class Sarsa(ActionValueLearner):
    Settings = ActionValueSettings
    control = staticmethod(sarsa)
