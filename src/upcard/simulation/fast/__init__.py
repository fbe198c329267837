"""The fast path: strategies folded into their game's tables, so that a card costs one look-up and seldom a branch."""
