"""Finding the verdict in a model's reply. A reply that could be read in two ways is not read at all."""
