"""Numbers and times from columns of text, as people write them."""

from requal.readers.numbers import to_numbers
from requal.readers.times import to_times

__all__ = ["to_numbers", "to_times"]
