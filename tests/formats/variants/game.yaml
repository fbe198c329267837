decks: 4
deck: {"2": 8, "K": 0}
charlie: 5
free_split: all-but-tens
double_rescue: true
soft_17: hit
blackjack_pays: "1:1"
bonuses:
  - {ranks: [5, 5, 5], pays: "5:1"}
