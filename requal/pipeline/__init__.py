"""One file a step, named as its task is. A step takes what it needs and returns what it made."""
