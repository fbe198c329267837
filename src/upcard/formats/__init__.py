"""Strategies as files."""
