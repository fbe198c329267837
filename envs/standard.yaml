# Eight decks, S17, 3:2, double after split, no surrender: every rule at its default.
decks: 8
