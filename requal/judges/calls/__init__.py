"""Calls to judges: sent once, retried with care, kept on disk and counted against the budget."""
