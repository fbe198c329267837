# Sutton and Barto's example 5.1, as Gymnasium's Blackjack-v1 deals it: an infinite shoe, hit or stand, even money.
decks: infinite
hole_card: none
dealer_natural: plain
hit_21: true
blackjack_pays: "1:1"
double: none
max_hands: 1
insurance: false
