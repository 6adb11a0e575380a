"""Looking for a better judge on one half of the development split, and measuring it on the other."""
