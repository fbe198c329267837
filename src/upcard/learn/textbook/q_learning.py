"""Q-learning: off-policy temporal-difference control (Sutton and Barto, 2018, section 6.5).

    Q(S, A) <- Q(S, A) + step size * (R + max Q(S', a) - Q(S, A)),  over the actions a that are legal in S'

R is 0 until the terminal step. A hand never returns to a state, so updating after the round is the same as during it.
"""

from upcard.compiling.jit import kernel
from upcard.games.records import Record, Records
from upcard.learn.textbook.action_values import (
    ActionValueLearner,
    ActionValueSettings,
    Agent,
    Epsilon,
    greedy,
    next_step_size,
    play_epsilon_greedy,
)


class QLearningSettings(ActionValueSettings):
    epsilon: Epsilon = (1, 0.5)
    """The share of other actions taken at random: a number, or [first, last]. They don't bias its values."""


@kernel
def q_learning(game: Record, tables: Records, agent: Agent, steps: Records, episodes: int) -> float:
    q, total_reward = agent.q, 0.0
    for _ in range(episodes):
        length, reward = play_epsilon_greedy(game, tables[0], agent, steps)
        total_reward += reward
        for t in range(length):
            state, action = steps[t].state, steps[t].action
            if steps[t].terminal:
                target = reward
            else:
                next_state, next_legal = steps[t + 1].state, steps[t + 1].legal
                target = q[next_state, greedy(q, next_state, next_legal)]
            q[state, action] += next_step_size(agent, state, action) * (target - q[state, action])
    return total_reward


class QLearning(ActionValueLearner):
    Settings = QLearningSettings
    control = staticmethod(q_learning)
