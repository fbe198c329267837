"""Tabular methods as Sutton and Barto (2018) give them. They see a state, its legal actions and the round's reward."""
