"""Table contracts, the default policy, the project template and the demo."""
