"""The tally and the agents that learn from it."""
