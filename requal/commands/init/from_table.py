"""A proposal for a table or an eval log. A column gets a role only where its name and its values agree on one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from requal.commands.init.columns import ColumnProfile, listed, scale_for, snake_case
from requal.commands.init.item_fields import item_fields, tells_rows_apart
from requal.commands.init.proposal import Choices, Proposal, ProposedCriterion, RecordedJudge
from requal.config.rubric import FIRST_QUESTIONS
from requal.errors import quoted
from requal.scale import Design, Scale

_LABEL = re.compile(
    r"human|gold|truth(?!ful)|expert|manual|annotat|(?<![a-z])rater|reviewer|labell?er|adjudic|label|^sme"
)
_ONE_OF_SEVERAL = re.compile(r"annotator|rater|reviewer|labell?er|\d$")
_GRADING = re.compile(r"judg|verdict|(^|_)(grade[dr]?|eval(uat[a-z]+)?|pred[a-z]*|scorer?|rating)(_|\d|$)")
_GRADER = re.compile(
    r"llm|gpt|claude|gemini|llama|mistral|qwen|deepseek|davinci|sonnet|opus|haiku|"
    r"(^|_)(auto|model|match|correct|correctness|pass|passed)(_|$)"
)
_COUNT = re.compile(r"(^|_)(n|num|count|counts|total|tokens?|turns?|steps?|retries|length)(_|$)")
_ABOUT_THE_ITEM = re.compile(r"^(is|has)_(?!correct|good|pass)|risk|synthetic|cached|stream|difficulty")
_SCORE_ENDINGS = ("score", "prob", "probability", "confidence")
_OF_A_LOG_S_ITEMS = ("metadata.", "vars.")


def propose_for_table(columns: Sequence[ColumnProfile], choices: Choices, known: Mapping[str, str]) -> Proposal:
    """`known` are the item's columns in an eval log, and empty for any other file."""
    by_name = {column.name: column for column in columns}
    named = {*choices.labels, *choices.judges, *choices.slices}
    # In a log, only what the team attached can be a label, whatever a scorer is called.
    like_labels = [
        c for c in columns if c.name.startswith(_OF_A_LOG_S_ITEMS if known else "") and _is_named_as_label(c)
    ]
    taken = named | {column.name for column in like_labels if column.design}
    fields = item_fields(() if known else columns, {**known, **choices.columns}, taken)
    parents = {name.rpartition(".")[0] for name in by_name}
    rest = [
        column
        for column in columns
        if column.distinct
        and column.name not in (*fields.values(), *named)
        and not (column.name in parents and column.distinct[0].startswith("{"))
    ]

    labels = [by_name[name] for name in choices.labels] or _final_labels([c for c in rest if c in like_labels])
    design: Design = "pairwise" if "output_b" in fields else (labels[0].design if labels else None) or "pointwise"
    scale = scale_for(design, [word for column in labels for word in column.counts])
    others = [column for column in rest if column not in like_labels]
    graders = [by_name[name] for name in choices.judges] or [
        column for column in others if _is_judge(column, scale, columns, in_log=bool(known))
    ]
    for column in labels if choices.labels else ():
        if column.odd_words(scale) or not column.distinct:
            raise column.unreadable(scale)
    for column in graders if choices.judges else ():
        if not column.judges_on(scale) or (column.odd_words(scale) and not column.holds_scores):
            raise column.unreadable(scale)
    judges = _judges(graders, scale, columns)

    used = {name for judge in judges for name in (judge.column, judge.score)} | {column.name for column in labels}
    left = [column for column in rest if column.name not in used]
    unsure = [column for column in left if _may_be_verdicts(column, scale, is_like_label=column in like_labels)]
    slices = choices.slices or tuple(
        column.name
        for column in left
        if column.could_be_slice
        and not (column in unsure or column in like_labels or _COUNT.search(column.word))
        and not (known and column.name in ("provider", "prompt"))  # they are in the name of promptfoo's system
    )
    doubts = [*_about_ids(fields, columns), *_about_words([*labels, *graders], scale), *_about_others(unsure, scale)]
    outcomes = labels[0].outcomes(scale) if labels else ()
    names = tuple(column.name for column in labels)
    criterion = ProposedCriterion("quality", FIRST_QUESTIONS[design], scale, judges, names, choices.kind, outcomes)
    separator = _separator(by_name.get(fields.get("reference", "")))
    return Proposal(len(columns[0].cells), fields, (criterion,), slices, tuple(doubts), separator)


def _is_named_as_label(column: ColumnProfile) -> bool:
    word = snake_case(column.name)
    by_judge = (_GRADING.search(word) or _GRADER.search(word)) and not _LABEL.search(word.replace("label", ""))
    return bool(_LABEL.search(word) and not by_judge and not _COUNT.search(column.word))


def _final_labels(candidates: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """The final label or, where there are only numbered labellers, all of them."""
    labels = sorted((c for c in candidates if c.design), key=lambda column: bool(_ONE_OF_SEVERAL.search(column.word)))
    if labels and labels[0].name[-1].isdigit():
        return [column for column in labels if column.design == labels[0].design]
    return labels[:1]


def _is_judge(column: ColumnProfile, scale: Scale, columns: Sequence[ColumnProfile], *, in_log: bool) -> bool:
    if not column.judges_on(scale) or column.holds_scores or _COUNT.search(column.word) or column.may_be_reversed:
        return False
    word = snake_case(column.name)
    is_a_log_s_grade = in_log and not column.name.startswith(_OF_A_LOG_S_ITEMS) and not word.endswith(_SCORE_ENDINGS)
    is_named = (_GRADING.search(word) or _GRADER.search(word)) and not _ABOUT_THE_ITEM.search(column.word)
    is_plain = column.says_pass_or_fail or scale.design == "pairwise"
    return bool(is_named or is_plain or is_a_log_s_grade or _score_of(column, columns))


def _score_of(column: ColumnProfile, columns: Sequence[ColumnProfile]) -> ColumnProfile | None:
    stem = re.sub(r"_(verdict|label|pass|passed|grade)$", "", snake_case(column.name))
    scores = (other for end in _SCORE_ENDINGS for other in columns if snake_case(other.name) == f"{stem}_{end}")
    return next((score for score in scores if score.span), None)


def _judges(
    graders: Sequence[ColumnProfile], scale: Scale, columns: Sequence[ColumnProfile]
) -> tuple[RecordedJudge, ...]:
    judges = [column.as_judge(scale, _score_of(column, columns)) for column in graders]
    scores = {judge.score for judge in judges}
    return tuple(judge for judge in judges if judge.column not in scores)


def _may_be_verdicts(column: ColumnProfile, scale: Scale, *, is_like_label: bool) -> bool:
    """Such a column is never a slice: slices shape the sample, so a verdict among them would bias it."""
    is_short = bool(column.counts) and max(map(len, column.counts)) <= 40
    if _COUNT.search(column.word) or not (is_short or column.span):
        return False
    if is_like_label:
        return not (column.design and _ONE_OF_SEVERAL.search(column.word)) and column.word not in ("annotator", "rater")
    if _GRADING.search(snake_case(column.name)):
        return not re.search(r"(^|_)(model|name|version|id|reason|rationale|rubric)$", column.word)
    is_flag = column.design == scale.design != "ordinal" and len(column.counts) > 1
    return column.says_pass_or_fail or (is_flag and not _ABOUT_THE_ITEM.search(column.word))


def _about_ids(fields: Mapping[str, str], columns: Sequence[ColumnProfile]) -> Iterator[str]:
    column = next((column for column in columns if column.name == fields.get("id")), None)
    if "id" not in fields:
        yield (
            "No column tells the rows apart, so each gets an id from its content, and an edited row is a new item. "
            "To use a column, add --column id=COL."
        )
    elif column and not tells_rows_apart(column, columns, fields):
        yield (
            f"{quoted(column.name)} is blank or repeated on some rows, which a run refuses. Mend them, or name the "
            "column that tells them apart with --column system=COL or --column epoch=COL."
        )


def _about_words(columns: Sequence[ColumnProfile], scale: Scale) -> Iterator[str]:
    for column in columns:
        if not column.holds_scores and (odd := column.odd_words(scale)):
            yield f"{quoted(column.name)} also holds {listed(odd)}, which a run refuses. Add --map WORD=LABEL for each."


def _about_others(columns: Sequence[ColumnProfile], scale: Scale) -> Iterator[str]:
    for column in columns:
        holds = "scores from 0 to 1" if column.holds_scores else listed(column.counts or column.distinct)
        mapping = "" if column.judges_on(scale) or column.span else ", with --map WORD=LABEL for its words"
        yield f"{quoted(column.name)} ({holds}) is left out. Name it with --judge or --label{mapping}, or --slice."


def _separator(references: ColumnProfile | None) -> str | None:
    texts = references.distinct if references else []
    return "|" if sum(" | " in text and "\n" not in text for text in texts) > len(texts) / 20 else None
