format_version: 1
game: game.yaml
players: 6
rounds: 10
strategies:
  mine: {strategy: chart.csv, bet: moderate}
