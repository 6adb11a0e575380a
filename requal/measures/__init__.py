"""Verdicts against labels. `compare` and `run` both measure here."""
