"""The tally: recording rounds in it, keeping it, and reading it."""
