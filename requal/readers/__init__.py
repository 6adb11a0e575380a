"""Users' files, whatever their format, as tables of text."""
