"""Limits on what a file may hold. Each is far above real use, and input past one is refused."""

CELL_CHARACTERS = 16_000_000
LINE_LENGTH = 256_000_000
DOCUMENT_BYTES = 1_000_000_000
"""What must be parsed whole: a JSON file that is not one record a line, or one member of a zip file."""
NESTING = 200
"""The JSON parser's own limit."""
SHEET_CELLS = 100_000_000
ZIP_EXPANSION = 500
"""Unpacked size over packed size, once the unpacked size passes ZIP_FREE_BYTES."""
ZIP_FREE_BYTES = 64_000_000
