"""On-policy Monte Carlo control, with exploring starts (Sutton and Barto, 2018, sections 5.3 and 5.4).

    Q(S, A) <- Q(S, A) + step size * (G - Q(S, A))

The return G of every step is the round's reward, as there is no other and no discount.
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
def monte_carlo(game: Record, tables: Records, agent: Agent, steps: Records, episodes: int) -> float:
    q, total_reward = agent.q, 0.0
    for _ in range(episodes):
        length, reward = play_epsilon_greedy(game, tables[0], agent, steps)
        total_reward += reward
        for t in range(length):
            state, action = steps[t].state, steps[t].action
            q[state, action] += next_step_size(agent, state, action) * (reward - q[state, action])
    return total_reward


class MonteCarlo(ActionValueLearner):
    Settings = ActionValueSettings
    control = staticmethod(monte_carlo)
