"""Pure statistics: counts in, estimates and intervals out."""
