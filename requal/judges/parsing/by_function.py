"""A verdict that a team's function finds."""

from collections.abc import Callable
from contextlib import suppress

from requal.judges.parsing.mentions import Asked
from requal.judges.reading import Said, Unreadable, as_said
from requal.judges.user_code import describe

Parse = Callable[[str], object]


def function_verdict(text: str, asked: Asked, parse: Parse) -> Said:
    """It is a quote if the function finds it in the graded text too, and not in the reply less its quotes."""
    said = _parsed(parse, text)
    meant, graded = asked.meaning(said.get("label")), asked.graded

    def finds_it(other: str) -> bool:
        with suppress(Unreadable):
            return asked.meaning(_parsed(parse, other).get("label")) == meant
        return False

    if meant and any(map(finds_it, graded.parts)) and not finds_it(graded.less_quotes(text)):
        raise Unreadable("the verdict that the parser found is quoted from the graded text")
    return said


def _parsed(parse: Parse, text: str) -> Said:
    try:
        return as_said(parse(text))
    except (Exception, SystemExit) as error:
        raise Unreadable(f"the parser raised {describe(error)}") from None
