# One deck, H17, 3:2, no double after split.
decks: 1
soft_17: hit
double_after_split: false
penetration: [0.5, 0.65]
burn_cards: 1
