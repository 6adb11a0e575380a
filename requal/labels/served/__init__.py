"""Labelling on a server: who is dealt what, and how their answers reach the tables."""
