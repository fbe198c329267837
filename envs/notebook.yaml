# A teaching game: six decks, no peek, double on any number of cards, no splits.
decks: 6
hole_card: none
double_after_hit: true
max_hands: 1
tied_blackjack: dealer
insurance: false
penetration: 1/3
table_min: 1
