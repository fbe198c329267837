# The tally agent that credits each draw with the best value of the square it led to.
name: tally
seed: 1
game: standard
learners:
  tally: {method: tally, rounds: 10M}
score: {rounds: 20M}
