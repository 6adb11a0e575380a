"""`requal compare`: recorded verdicts against labels, straight from a file."""
