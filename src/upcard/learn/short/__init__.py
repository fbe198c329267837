"""The search for strategies that are short enough to remember, on DEAP."""
