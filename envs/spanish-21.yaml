# Spanish 21: six decks with no pip tens, S17. Any 21 wins, with bonuses; double at any time, and rescue it.
decks: 6
deck: spanish
player_21: wins
tied_blackjack: player
double_after_hit: true
double_rescue: true
resplit_aces: true
hit_split_aces: true
surrender: late
bonuses:
  - {total: 21, cards: 5, pays: "3:2"}
  - {total: 21, cards: 6, pays: "2:1"}
  - {total: 21, cards: 7, pays: "3:1"}
  - {ranks: [6, 7, 8], pays: "3:2"}
  - {ranks: [6, 7, 8], suits: same, pays: "2:1"}
  - {ranks: [6, 7, 8], suits: spades, pays: "3:1"}
  - {ranks: [7, 7, 7], pays: "3:2"}
  - {ranks: [7, 7, 7], suits: same, pays: "2:1"}
  - {ranks: [7, 7, 7], suits: spades, pays: "3:1"}
