"""A project's Parquet tables, checkpoints and lock file."""
