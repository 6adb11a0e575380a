"""Reading one reply as a model judge does, with no server."""

from requal.config.judges import ModelJudge
from requal.config.rubric import Criterion
from requal.content import Content
from requal.judges.calls.call import Reply
from requal.judges.packet import Packet
from requal.judges.parsing.replies import said_in
from requal.judges.reading import Unreadable, read

CORRECT = Criterion(id="correct", question="Is it right?")
GRADE = r"GRADE: (\w)"


def rating(top):
    labels = {str(level): "" for level in range(1, top + 1)}
    return Criterion(id="good", question="How good?", design="ordinal", labels=labels, pass_at=top - 1)


def reading(text, output="An answer.", regex=None, *, function=None, criterion=CORRECT, logprobs=None, **keys):
    """The fields of the judgment. Other `keys` are the judge's."""
    keys = {"values": {"C": "pass", "I": "fail"}, "parser": regex and {"regex": regex}} | keys
    judge = ModelJudge(name="judge", type="openai", model="small", logprobs=bool(logprobs), **keys)
    packet = Packet.of(Content("A question?", output), criterion)
    said = said_in(Reply(text, logprobs=logprobs), judge, criterion, packet, function, shared=False)
    return read(said, criterion, packet, judge.values)


def parse(*args, **keys):
    return reading(*args, **keys)["verdict"]


def outcome(*args, **keys):
    """The verdict, or why there is none."""
    try:
        return parse(*args, **keys)
    except Unreadable as error:
        return str(error)
