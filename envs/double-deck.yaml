# Two decks dealt face down, H17, 3:2, double after split, 36 cards cut off.
decks: 2
soft_17: hit
cards_face: down
penetration: 36 cards cut off
burn_cards: 1
