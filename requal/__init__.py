"""Find out which LLM judges may be trusted, for what, and keep the answer current."""
