"""The fast path: one seat's strategy and its game, folded into an automaton."""
