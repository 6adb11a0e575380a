"""Finding a place of a reply among the tokens that its log-probabilities list.

The tokens need not add up to the reply: they may hold reasoning that the server took out, special tokens, and single
bytes of a character. So the two are matched on what both are sure to have.
"""

import re
from collections.abc import Iterator

from requal.judges.calls.call import Logprobs
from requal.judges.parsing.mentions import TextRange
from requal.judges.parsing.reasoning import END_OF_TURN

_BYTES = re.compile(r"^bytes:|\\x[89a-f][0-9a-f]|<0x[0-9A-F]{2}>")
_SPACES = str.maketrans("\u0120\u2581\u010a", "  \n")


def token_text(token: str) -> str:
    """Some servers list a token as its tokenizer spells it. The end of the turn counts as the end of a line."""
    return "\n" if END_OF_TURN.fullmatch(token) else _BYTES.sub("", token).translate(_SPACES)


def token_at(logprobs: Logprobs, answer: str, place: TextRange) -> tuple[int, int] | None:
    """The token in which `place` starts, and how far into its text."""
    start, end = place
    label = set(answer[start:end])

    def sure(text: str) -> Iterator[tuple[int, str]]:
        return ((at, char) for at, char in enumerate(text) if " " < char <= "~" or (char in label and char != " "))

    def outline(text: str) -> str:
        return "".join(char for _, char in sure(text))

    listed = [(i, at, char) for i, (token, _) in enumerate(logprobs) for at, char in sure(token_text(token))]
    spelled = "".join(char for _, _, char in listed)
    if (at := spelled.rfind(outline(answer))) >= 0:  # The last, as reasoning comes first and may hold a draft.
        return listed[at + len(outline(answer[:start]))][:2]
    before, after = answer[:start].rpartition("\n")[2], answer[start:].partition("\n")[0]
    line = outline(before + after)
    return listed[spelled.find(line) + len(outline(before))][:2] if spelled.count(line) == 1 else None
