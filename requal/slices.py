"""The slices that a set of items falls into."""

MAX_SLICE_VALUES = 200
MAX_SLICES = 2000
BLANK = "(blank)"
