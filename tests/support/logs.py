"""Other tools' logs, read as tables."""

from requal.readers.tables import column_names, read_table


def whole(path):
    return read_table(path, {name: name for name in column_names(path)}).to_pydict()
