"""One DuckDB query per file."""
