"""Thin Prefect tasks, one file per step."""
