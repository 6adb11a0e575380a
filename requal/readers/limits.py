"""Limits on what a file may hold. Each is far above real use, and input past one is refused."""

CELL_CHARACTERS = 16_000_000
RECORD_CHARACTERS = 256_000_000
"""One line of a text file, or one member of a zip file."""
DOCUMENT_BYTES = 1_000_000_000
"""A JSON file that is not one record a line, and so is parsed whole."""
NESTING = 100
ZIP_EXPANSION = 1000
"""Unpacked size over packed size, once the unpacked size passes ZIP_FREE_BYTES."""
ZIP_FREE_BYTES = 64_000_000
