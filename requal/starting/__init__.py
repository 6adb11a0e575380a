"""New projects: the template, the demo, and a config proposed from a file."""
