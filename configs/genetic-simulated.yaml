# The genetic search from players' winnings alone, with every player on the same cards: just under a billion rounds.
name: genetic-simulated
seed: 1
game: standard
learners:
  genetic: {method: genetic, judge: squares, generations: 180, hands: [7k, 700k], mutation_per_1000: [40, 20]}
score: {rounds: 20M}
