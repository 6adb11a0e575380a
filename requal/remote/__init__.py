"""Copying the store to and from `remote`, so that it outlives the machine. docs/remote.md has the format."""
