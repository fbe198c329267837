format_version: 1
base: single-deck
blackjack_pays: 6:5
