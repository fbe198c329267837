format_version: 1
name: run
seed: 1
game:
  decks: 2
  soft_17: stand
  blackjack_pays: 3:2
  hole_card: peek
  natural_takes: all
  double: any
  double_after_split: true
  double_after_hit: false
  max_hands: 4
  resplit_aces: false
  hit_split_aces: false
  surrender: none
  ties: push
  tied_blackjack: push
  insurance: true
  penetration:
  - 0.7
  - 0.9
  burn_cards: 0
  table_min: 5
  table_max: none
learners:
  genetic:
    method: genetic
    start: null
    generations: 2
    population: 36
    table_size: 6
    hands: 10
    mutation_per_1000:
    - 20
    - 3
    fitness: winnings
    cards: same
    judge: columns
    selection: best-of-table
    elitism: 0
    filter: none
    filter_tries: 100
    result: consensus
    founders: []
  tally:
    method: tally
    start: null
    rounds: 300
    agent: best-square
    tries: 200
    hands: 1000
    splitting: 0
    insurance: 0
  ppo:
    method: ppo
    start: null
    algorithm: ppo
    steps: 8
    envs: 4
    n_steps: 2
    batch_size: 4
    hidden:
    - 2
    learning_rate:
    - 0.006
    - 0
    gamma: 1.0
    n_epochs: 2
    ent_coef:
    - 0.1
    - 0.03
    clip_range: 0.2
    gae_lambda: 1.0
    exploration:
    - 1
    - 0.2
    buffer_size: 200000
    threads: 1
    tensorboard: false
    network_rounds: 10
    count: null
    composition: false
    bets: []
  dqn:
    method: dqn
    start: null
    algorithm: dqn
    steps: 8
    envs: 4
    n_steps: 2
    batch_size: 4
    hidden:
    - 2
    learning_rate:
    - 0.006
    - 0
    gamma: 1.0
    n_epochs: 2
    ent_coef:
    - 0.1
    - 0.03
    clip_range: 0.2
    gae_lambda: 1.0
    exploration:
    - 1
    - 0.2
    buffer_size: 16
    threads: 1
    tensorboard: false
    network_rounds: 10
    count: null
    composition: false
    bets: []
  counting:
    method: counting
    start: null
    rounds: 2000
    count: null
    max_value: 2
    balanced: true
    max_complexity: null
    generations: 1
    max_indices: null
    risk_averse: null
    spread: 12.0
    sit_out: false
    bankroll: 20000
    risk: 0.05
    chip: 5
score:
  rounds: 100
