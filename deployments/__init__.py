"""Schedules and triggers for the flows."""
