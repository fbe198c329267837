"""A name, a file or a function becomes a strategy for a game."""
