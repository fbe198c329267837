"""Cards, rules, and the tables that a game compiles to."""
