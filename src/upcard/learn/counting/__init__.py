"""Learning a counting system: its values, index plays and bets."""
