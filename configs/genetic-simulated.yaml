# The genetic search from players' winnings alone, with every player on the same cards.
name: genetic-simulated
seed: 1
game: standard
learners:
  genetic: {method: genetic, generations: 500, hands: [10k, 1M], mutation_per_1000: [20, 4]}
score: {rounds: 20M}
