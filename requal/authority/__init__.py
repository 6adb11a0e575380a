"""What the measures allow a judge to be used for."""
