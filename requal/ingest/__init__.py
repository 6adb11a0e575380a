"""From a project's sources to checked items in the store."""
