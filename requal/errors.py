"""The failures that users see. Each has an exit code, and none needs a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class RequalError(Exception):
    """Base of every error that requal raises on purpose."""

    exit_code = 2

    @property
    def public(self) -> str:
        """What may be said of it outside the terminal: in a public report, an artifact or a notification."""
        return str(self)


class InputError(RequalError):
    """Bad input or config, told as file, row, cause and fix."""

    def __init__(
        self,
        cause: str,
        fix: str = "",
        *,
        file: Path | str | None = None,
        row: int | None = None,
        line: int | None = None,
    ) -> None:
        self.cause, self.fix, self.file, self.row, self.line = cause, fix, file, row, line
        place = [_short(file)] if file else []
        place += [f"row {row}"] if row is not None else []
        place += [f"line {line}"] if line is not None else []
        opening = f"{', '.join(place)}: " if place else ""
        super().__init__(f"{opening}{cause}\n{fix}".strip())

    @property
    def public(self) -> str:
        """The cause can quote a row, so only the file's name is given."""
        where = Path(self.file).name if self.file else "the input or the config"
        return f"{where} has a fault. Run the command at a terminal to see it."


class Interrupted(RequalError):
    """The work could not finish (outage, budget), and running it again resumes it.

    `private` is for what could quote an item, such as its id or a provider's own message.
    """

    exit_code = 4

    def __init__(self, message: str, private: str = "") -> None:
        self.message, self.private = message, private
        super().__init__(f"{message}\n{private}".strip())

    @property
    def public(self) -> str:
        return self.message


def quoted(value: object, limit: int = 80) -> str:
    """A user's value as it should appear in a message: short, on one line, free of control codes."""
    text = str(value)
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:limit])
    return f'"{shown}..."' if len(text) > limit else f'"{shown}"'


def suggest(word: str, options: Iterable[str]) -> str:
    """A fix for a mistyped name: the nearest option, else what there is to choose from."""
    by_case = {option.casefold(): option for option in options}
    if nearest := get_close_matches(word.casefold(), by_case, n=1):
        return f"Did you mean {quoted(by_case[nearest[0]])}?"
    if not by_case:
        return "There are none to choose from."
    listed = ", ".join(quoted(option) for option in list(by_case.values())[:20])
    return f"Choose from {listed}{', ...' if len(by_case) > 20 else ''}."


def _short(file: Path | str) -> str:
    path = Path(file)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
