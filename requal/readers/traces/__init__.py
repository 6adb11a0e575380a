"""Exports of tracing tools, read as a table with a row for each trace or span."""
