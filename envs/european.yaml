# Six decks, no hole card, double on 9 to 11, one split.
decks: 6
hole_card: none
double: 9-11
max_hands: 2
