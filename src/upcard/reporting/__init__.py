"""Everything that is drawn or laid out for people."""
