"""From a model's reply to what it says on one criterion, by the judge's own parser."""

import re
from contextlib import suppress

from requal.config.judges import ModelJudge
from requal.config.rubric import Criterion
from requal.judges.calls.call import Reply
from requal.judges.packet import Packet
from requal.judges.parsing.by_function import Parse, function_verdict
from requal.judges.parsing.by_json import json_verdict, plain_verdict
from requal.judges.parsing.by_regex import regex_verdict
from requal.judges.parsing.logprobs import with_probabilities
from requal.judges.parsing.mentions import Asked
from requal.judges.parsing.places import label_places
from requal.judges.parsing.reasoning import LOST_END, likely_answer, without_reasoning
from requal.judges.reading import Said, Unreadable, confidence_of


def said_in(
    reply: Reply, judge: ModelJudge, criterion: Criterion, packet: Packet, parse: Parse | None, *, shared: bool
) -> Said:
    """`parse` is the judge's parser function, if it has one. A `shared` reply also answers other criteria."""
    if not (judge.parser or judge.logprobs or shared) and (plain := plain_verdict(reply.text, packet)):
        return plain
    asked, parser = Asked(packet, criterion.scale, judge.values), judge.parser

    def parsed(text: str) -> Said:
        if parse:
            return function_verdict(text, asked, parse)
        if parser and parser.json_path:
            said = json_verdict(text, asked, re.findall(r"[^$.\[\]]+", parser.json_path) or ("label",))
            return said if judge.thresholds else _less_own_scales(said, criterion)
        if parser:
            return regex_verdict(text, asked, re.compile(parser.regex or ""))
        return json_verdict(text, asked, (criterion.id, "label") if shared else ("label",), shared=shared)

    def meaning(text: str) -> str | None:
        with suppress(Unreadable):
            return asked.meaning(parsed(text).get("label"))
        return None

    answer = without_reasoning(reply.text, asked.graded)
    said = parsed(answer)
    verdict = asked.meaning(said.get("label"))
    if (ending := likely_answer(answer)) is not None and meaning(ending) != verdict:
        raise Unreadable(LOST_END)
    if not judge.logprobs or verdict is None:
        return said
    if not reply.logprobs:
        raise Unreadable("the server sent no log-probabilities")
    places = label_places(answer, str(said["label"]), asked, meaning)
    return with_probabilities(said, reply.logprobs, answer, places, asked)


def _less_own_scales(said: Said, criterion: Criterion) -> Said:
    """A team's own score and confidence may be on any scale. Where no decision rests on them, they spoil no verdict."""
    try:
        confidence_of(said)
    except Unreadable:
        said = said if criterion.confidence else {**said, "confidence": None}
    return {**said, "score": None}
