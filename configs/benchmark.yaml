# Every method that learns a chart, on equal terms: a million rounds each, on three games and five seeds.
name: benchmark
learners:
  tally: {method: tally, rounds: 1M}
  tally-unpooled: {method: tally, rounds: 1M, pool_dealer: false, pool_cards: false}
  genetic: {method: genetic, rounds: 1M, population: 6, mutation_per_1000: [400, 200]}   # for so small a budget
  monte-carlo: {method: monte-carlo, rounds: 1M}
  q-learning: {method: q-learning, rounds: 1M}
  sarsa: {method: sarsa, rounds: 1M}
  reinforce: {method: reinforce, rounds: 1M}
  cross-entropy: {method: cross-entropy, rounds: 1M}
  ppo: {method: ppo, rounds: 1M, network_rounds: 10k}
  dqn: {method: dqn, rounds: 1M, network_rounds: 10k}
score: {rounds: 100k}   # the ranking is by exact regret, which needs no simulation
sweep:
  seed: [1, 2, 3, 4, 5]
  game: [standard, european, spanish-21]
