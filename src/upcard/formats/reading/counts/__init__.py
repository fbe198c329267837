"""What counters keep: `spreads`, and `index_tables`, which are `index_records` under `headings`."""
