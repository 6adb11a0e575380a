"""The views that `query` and `export` offer, and the sandbox in which they are read."""
