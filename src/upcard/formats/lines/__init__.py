"""Strategies of a few lines, as text and in plain words."""
