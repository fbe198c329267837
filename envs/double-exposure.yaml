# Both dealer cards show; naturals pay 1:1 and the dealer wins ties.
decks: 6
hole_card: exposed
blackjack_pays: 1:1
double: 9-11
double_after_split: false
max_hands: 2
ties: dealer
tied_blackjack: player
insurance: false
