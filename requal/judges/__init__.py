"""Judges of every type behind one engine: packets in, judgments out."""
