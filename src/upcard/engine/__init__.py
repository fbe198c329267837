"""The rules of play, written once, compiled, and driven a step at a time."""
