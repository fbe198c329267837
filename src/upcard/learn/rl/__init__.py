"""The reinforcement-learning baseline, on Stable-Baselines3."""
