# MaskablePPO with the Hi-Lo count in its observation, a shoe that lasts, and its bet as an action.
name: ppo-counting
seed: 1
game: {base: standard, decks: 6, surrender: late, penetration: 0.75}
learners:
  ppo:
    method: ppo
    steps: 12M
    n_steps: 32
    batch_size: 4096
    n_epochs: 1
    learning_rate: [0.008, 0]
    ent_coef: [0.1, 0.005]
    count: hi-lo
    bets: [1, 12]
    network_rounds: 10M
score: {rounds: 100M}
