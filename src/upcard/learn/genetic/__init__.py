"""The genetic search, on DEAP."""
