"""Monte Carlo studies, cut into chunks that are pure functions of the seed."""
