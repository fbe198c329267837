"""Q-tables and policies: `states` and `arrays` find a table, and `greedy` gives the chart that it plays."""
