"""The exact calculator. It shares rule data with the engine, and no play logic."""
