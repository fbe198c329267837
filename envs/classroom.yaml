# A teaching game: one deck, both dealer cards show, hit or stand only.
decks: 1
hole_card: exposed
blackjack_pays: 1:1
double: none
max_hands: 1
insurance: false
penetration: 0
table_min: 1
