"""Criteria that a program answers, for any judge and without a call."""

import re
from collections.abc import Callable
from typing import Any

from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted
from requal.judges.grader import failure
from requal.judges.packet import Packet
from requal.judges.reading import Unreadable, as_said, read
from requal.judges.user_code import awaited, describe, load_function

VerifyingFunction = Callable[[Packet], object]


def load_check(project: Project, criterion: Criterion) -> VerifyingFunction:
    assert criterion.verify is not None
    if criterion.verify.function:
        return load_function(project, criterion.verify.function)
    name, wanted = quoted(criterion.id), criterion.verify.regex is not None
    if criterion.design not in ("pointwise", "claims"):
        raise InputError(f"a regex can only pass or fail, and {name} is {criterion.design}.", "Verify with a function.")
    if criterion.design == "pointwise" and "output" not in criterion.fields:
        raise InputError(f'the regex of {name} searches the output, which its "fields" leave out.', 'Add "output".')
    try:
        pattern = re.compile(criterion.verify.regex or criterion.verify.not_regex or "")
    except re.error as error:
        raise InputError(f"the regex of {name} is not valid: {error}.", "Mend it in the rubric.") from None
    return lambda packet: bool(pattern.search(packet.claim.text if packet.claim else packet.output)) == wanted


async def verify(check: VerifyingFunction, criterion: Criterion, packet: Packet) -> dict[str, Any]:
    try:
        return read(as_said(await awaited(check(packet))), criterion, packet, {})
    except Unreadable as error:
        return failure(error)
    except (Exception, SystemExit) as error:
        return failure(f"the function raised {describe(error)}")
