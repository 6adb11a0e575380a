"""Which items each judge grades, and storing what it says."""
