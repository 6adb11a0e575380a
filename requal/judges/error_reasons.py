"""The reason behind a judgment's error, in words that hold nothing of the reply or the item."""

import re
from typing import NamedTuple


class ErrorReason(NamedTuple):
    reason: str
    remedy: str


_PARSER = 'Give the judge a "parser" that fits its replies, or change its prompt.'
_FUNCTION = 'Mend the function, or run "requal run --retry-errors" if the fault has passed.'
_REASONS = {
    "off the scale": ErrorReason(
        "the label is not on the criterion's scale", 'Map the judge\'s own words to labels under its "values".'
    ),
    "the score ": ErrorReason(
        "the score is not a number in its range", "Make it a number from 0 to 1, or for a rating one of the scale."
    ),
    "the confidence ": ErrorReason("the confidence is not a number from 0 to 1", "Ask for it as a share."),
    "no label was given": ErrorReason("there is neither a label nor a score", "Make the judge return one of them."),
    "no JSON object": ErrorReason("the reply has no JSON object with a label", _PARSER),
    "broken JSON": ErrorReason("the reply's JSON is broken", _PARSER),
    "the regex matches nothing": ErrorReason("the parser's regex matches nothing", _PARSER),
    "the parser raised": ErrorReason("the parser raised an exception", "Mend the parser's function."),
    "ambiguous": ErrorReason("the reply can be read in two ways", "Ask for one verdict, in one place."),
    "quoted from the graded text": ErrorReason(
        "the verdict only repeats one in the graded text", "Ask for the verdict in a form that the items do not use."
    ),
    "the function raised": ErrorReason("the function raised an exception", _FUNCTION),
    "the function took over": ErrorReason(
        "the function ran out of time", 'Raise the judge\'s "timeout", then run "requal run --retry-errors".'
    ),
    "cut off|reasoning and no answer": ErrorReason(
        "the reply ends before its verdict",
        'Raise or remove any "max_tokens" under the judge\'s "params", then run "requal run --retry-errors".',
    ),
    "the server drops the mark": ErrorReason(
        "the answer cannot be told from the reasoning", "Turn on the server's reasoning parser."
    ),
    "log-probabilities|the label has no probability": ErrorReason(
        "the server gives no log-probabilities for the label", 'Remove "logprobs", or use a server that gives them.'
    ),
    "the reply is empty": ErrorReason("the reply is empty", "Check the model's name and the judge's \"params\"."),
    "over the model's context": ErrorReason(
        "the input is over the model's context", 'Give the model a longer context, or the criterion fewer "fields".'
    ),
    "the provider fails on this item": ErrorReason(
        "the provider fails on the item", "Look in the server's log, or try another provider."
    ),
    "refuse|blocked": ErrorReason("the model or its provider refused the item", "Try another model."),
    "recorded": ErrorReason(
        "the column holds no usable verdict", 'Check the column, and map its words under the judge\'s "values".'
    ),
    "the pair has no second answer": ErrorReason("the pair has no second answer", 'Map "output_b" in the source.'),
}
_ANY = re.compile("|".join(f"({words})" for words in _REASONS))
_OTHER = ErrorReason("the calls end in an error", 'Read the errors with "requal sql", in the view "judgments".')


def reason_for(error: str) -> ErrorReason:
    """The first known words decide, since an error gives its own words before those that it quotes."""
    match = _ANY.search(error.partition('"')[0])
    return list(_REASONS.values())[match.lastindex - 1] if match and match.lastindex else _OTHER
