"""Strategies as data: charts, counts, index plays and bets."""
