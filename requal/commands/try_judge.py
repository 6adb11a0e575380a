"""`requal try`: the loop in which a prompt gets good. Development split only, and it decides nothing."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from requal.config.judges import ModelJudge
from requal.errors import InputError, Interrupted, quoted
from requal.files import write_text
from requal.grading.freezing import freeze, shown_examples
from requal.grading.grading import Grading
from requal.hashing import digest
from requal.labels.assignment import Question, WrittenPacket, issue_packets
from requal.measures.evidence import Evidence
from requal.measures.measure import measure
from requal.measures.stored import stored_evidence
from requal.measures.trying.answers import Answers, changes, earlier_answers, gain, read_answers
from requal.measures.trying.groups import count_kinds, error_groups
from requal.measures.trying.items import by_case, errors_in_turn, fields_withheld, tried_items
from requal.pipeline.inputs import Inputs
from requal.records.base import Calls, Record
from requal.records.figures import CommonError, Disagreement, Figures, Metrics
from requal.records.tries import Change, DisputedLabel, Gain, JudgeErrors, TriedItem
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder, Workspace
from requal.wording import counted

EVERY_DISAGREEMENT = 100_000


class Try(Record):
    judge: str
    """The first of `judges`, with which the others are compared."""
    calls: Calls
    results: list[Figures]
    first: bool
    """Whether there was no earlier try to compare with."""
    fixed: list[Change]
    broken: list[Change]
    disagreements: list[Disagreement]
    common_errors: list[CommonError] = []
    judges: list[str] = []
    errors: list[JudgeErrors] = []
    gains: list[Gain] = []
    items: list[TriedItem] = []
    """Those that any of the judges got wrong, or else the one that was asked for."""
    disputed: list[DisputedLabel] = []
    packets: list[WrittenPacket] = []


def try_judge(
    project: Folder = ".",
    *,
    judge: str | Sequence[str],
    prompts: Sequence[Folder] = (),
    id: str | None = None,
    system: str | None = None,
    recheck: str | None = None,
) -> Try:
    """Grade the labelled development items, group the errors, and say what changed since the last try.

    Several judges are compared with the first. So is each of `prompts`, a template file for the one model judge among
    them. With `id`, `items` holds that item alone, and the try is not remembered. `recheck` names a second person,
    who gets a packet of the labels that every judge disputes.
    """
    names = list(dict.fromkeys([judge] if isinstance(judge, str) else judge))
    if not names:
        raise InputError("no judge was named.", "Name one with --judge.")
    if system is not None and id is None:
        raise InputError("a system alone names no item.", "Add --id.")
    with synced_workspace(project) as space:
        variants = _variants(space, names, prompts)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            _require_labels(space)
            if id is not None and not space.db.first("tries/named_labels", id=id, system=system):
                cause = f"no labelled item of the development split has the id {quoted(id)}."
                raise InputError(cause, 'Check --id and --system. "requal try" shows no other items.')
            freeze(grading)
            with _beside_their_judge(grading, variants):
                names += [variant.name for _, variant in variants]
                return _try(grading, names, id, system, recheck)


def _try(grading: Grading, names: list[str], id: str | None, system: str | None, recheck: str | None) -> Try:
    space = grading.space
    evidence, metrics = _measured(grading, names)
    max_weights = {figures.criterion: figures.support.max_weight for figures in metrics.figures if not figures.slice}
    judged = read_answers(evidence, space.project.settings.costs, max_weights)
    judged.sort(key=lambda answers: names.index(answers.subject.judge))

    last = {name: _last_try(_record(space, name)) for name in names}
    since = [
        (now, earlier_answers(evidence, now, version))
        for now in judged
        if (version := last[now.subject.judge].get(now.subject.criterion))
    ]
    changed = [change for now, before in since for change in changes(before, now)]
    cases, limits = by_case(judged), space.project.settings.policy.monitoring
    named = [case for case in cases if case[0]["id"] == id and system in (None, case[0]["system"])]
    disputed = space.db.rows("tries/disputed_labels", judges=names)
    questions = [Question.from_row(row) for row in disputed]
    tried = Try(
        judge=names[0],
        judges=names,
        calls=grading.calls,
        results=metrics.figures,
        first=not any(last.values()),
        fixed=[change for change in changed if change.after == change.label],
        broken=[change for change in changed if change.after != change.label],
        disagreements=metrics.disagreements,
        common_errors=metrics.common_errors,
        errors=[_errors(space, answers) for answers in judged],
        gains=[gain(own, other, limits) for own, other in (*_with_the_first(judged), *since) if own.rows],
        items=tried_items(space, errors_in_turn(cases) if id is None else named),
        disputed=[DisputedLabel(**row) for row in disputed],
        packets=issue_packets(space, questions, "adjudication", annotators=[recheck]) if recheck else [],
    )
    for name in names if id is None else ():
        versions = {subject.criterion: subject.version for subject in evidence.subjects if subject.judge == name}
        write_text(_record(space, name), json.dumps(versions))
    return tried


def _measured(grading: Grading, names: Sequence[str]) -> tuple[Evidence, Metrics]:
    """All on the same items: one judge's examples are left out for every judge."""
    space = grading.space
    for name in names:  # A slip in the last prompt should not cost the calls of the others.
        grading.engine.check(name, keys=False)
    for name in names:
        grading.grade(name, split="development", labelled=True, retry_errors=True)
    shown = {revision for name in names for revision in shown_examples(space, space.project.judge(name))}
    evidence = stored_evidence(grading, "development", judges=names, left_out=shown)
    metrics = measure(evidence, rows=0, listed=EVERY_DISAGREEMENT)
    if (worst := max(metrics.figures, key=lambda figures: figures.ungraded)).ungraded:
        why = grading.why_ungraded(worst.judge, "development")
        raise Interrupted(f"{counted(worst.ungraded, 'call')} did not get through.\nTry again to resume.", why)
    return evidence, metrics


def _errors(space: Workspace, answers: Answers) -> JudgeErrors:
    return JudgeErrors(
        **answers.subject.scope,
        items=len(answers.rows),
        cost=answers.expected_cost(),
        kinds=count_kinds(answers),
        groups=error_groups(answers, space.project.slice_columns),
        not_given=fields_withheld(space, answers),
    )


def _with_the_first(judged: Sequence[Answers]) -> Iterator[tuple[Answers, Answers]]:
    """Each judge, with the first that grades the same criterion."""
    firsts: dict[str, Answers] = {}
    for answers in judged:
        if (first := firsts.setdefault(answers.subject.criterion, answers)) is not answers:
            yield answers, first


def _variants(space: Workspace, names: Sequence[str], prompts: Sequence[Folder]) -> list[tuple[str, ModelJudge]]:
    """For each prompt file, the name of the model judge and a copy of it that uses that file."""
    models = [judge for name in names if isinstance(judge := space.project.judge(name), ModelJudge)]
    if prompts and len(models) != 1:
        cause = f"a prompt is tried on one model judge, and {len(models) or 'none'} of those named are models."
        raise InputError(cause, "Give --judge exactly one judge of the type openai or anthropic.")
    paths, variants = list(dict.fromkeys(map(Path, prompts))), []
    for path in paths:
        if not path.is_file():
            raise InputError("there is no such file.", "Give --prompt the path of a template file.", file=path)
        name = f"{models[0].name}+{path.name if [p.name for p in paths].count(path.name) == 1 else path}"
        if name in space.project.judges:
            raise InputError(f"there is a judge named {quoted(name)} already.", "Rename the file.", file=path)
        variants.append((models[0].name, models[0].model_copy(update={"name": name, "prompt": str(path.resolve())})))
    return variants


@contextmanager
def _beside_their_judge(grading: Grading, variants: Sequence[tuple[str, ModelJudge]]) -> Iterator[None]:
    """The variants have their judge's frozen examples and thresholds. Neither config nor lock hears of them."""
    space = grading.space
    project, lock = space.project, space.lock
    try:
        if variants:
            space.lock = lock.model_copy(deep=True)
            for name, variant in variants:
                space.project = space.project.with_judge(variant)
                space.lock.frozen[variant.name] = lock.frozen.get(name, {})
            grading.rebuild_engine()
        yield
    finally:
        space.project, space.lock = project, lock


def _record(space: Workspace, judge: str) -> Path:
    return space.store.root / "tries" / f"{digest(judge)}.json"


def _last_try(record: Path) -> dict[str, str]:
    """The version last tried on each criterion. Without a readable record, this try is the first."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads(record.read_bytes()))
    return {}


def _require_labels(space: Workspace) -> None:
    labels = space.db.first("labels/label_overview")
    if labels["n_development"]:
        return
    if labels["n_development_stale"]:
        cause = "the development split's labels are stale: the rubric or the items were edited after they were given."
        raise InputError(
            cause, 'If they still hold under the new rubric, set "labels_from" in it. If not, label again.'
        )
    fix = 'Draw some with "requal sample --split development --size 100", label and import them.'
    raise InputError("the development split has no labels to try a judge on.", fix)
