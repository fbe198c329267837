"""Reading the charts that people have: find the grid, then read its labels and codes."""
