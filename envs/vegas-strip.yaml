# Six decks, S17, double after split, late surrender, aces may be resplit.
decks: 6
surrender: late
resplit_aces: true
penetration: 0.75
burn_cards: 1
