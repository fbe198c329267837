"""The local app: the practice table and the lab. Its routes serve its own pages, and are private."""
