"""The global random generators, from which DEAP and Stable-Baselines3 draw."""

import threading

GLOBAL_GENERATORS = threading.RLock()
"""Held while they are lent a seed, so that runs on several threads of one process still repeat."""
