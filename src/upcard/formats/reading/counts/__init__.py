"""What counters keep: index tables and bet spreads."""
