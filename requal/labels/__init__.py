"""Blind samples, labelling packets, annotations and their resolution."""
