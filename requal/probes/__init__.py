"""Probes: change one thing about an item, ask the shipped judge again, and see whether its verdict moves."""
