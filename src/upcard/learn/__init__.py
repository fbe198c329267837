"""Learners. They see dealt cards, and never the calculator."""
