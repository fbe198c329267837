# Six decks, H17, 3:2, double after split, late surrender, a deck and a half cut off.
decks: 6
soft_17: hit
surrender: late
penetration: 1.5 decks cut off
burn_cards: 1
