"""Choosing from the development split what then becomes part of a judge's version."""

import logging

from requal.config.judges import Judge
from requal.config.rubric import Criterion, Example
from requal.errors import quoted
from requal.grading.grading import Grading
from requal.judges.versions import consulted
from requal.store.workspace import Workspace


def freeze(grading: Grading) -> None:
    """Once a judge has the examples that it asks for they stay, so that new labels do not change its version."""
    space = grading.space
    for judge in space.project.judges.values():
        for criterion in space.project.criteria_of(judge):
            frozen = space.lock.frozen_for(judge.name, criterion.id)
            held = frozen.criterion_version, len(frozen.examples), frozen.example_names
            if (judge.examples or frozen.examples) and held != (criterion.version, judge.example_count, _names(judge)):
                space.lock.freeze(judge.name, criterion.id, **chosen_examples(space, judge, criterion))
                space.save_lock()
                grading.rebuild_engine()


def shown_examples(space: Workspace, judge: Judge) -> list[str]:
    """The revisions whose labels the judge has seen, and which so cannot test it."""
    frozen = [space.lock.frozen.get(member.name, {}) for member in consulted(space.project, judge)]
    return [revision for each in frozen for part in each.values() for revision in part.example_revisions]


def chosen_examples(space: Workspace, judge: Judge, criterion: Criterion) -> dict[str, object]:
    """What to freeze for the judge's `examples`."""
    wanted, names, seed = judge.example_count, _names(judge), space.project.settings.seed
    rows = space.db.rows("judgments/prompt_examples", criterion=criterion.id, most=wanted, names=list(names), seed=seed)
    if missing := [name for name in names if name not in {row["name"] for row in rows}]:
        logging.getLogger("requal").warning(
            "%s leaves out the example %s: no item of the development split has that id and a label on %s.",
            *(quoted(judge.name), quoted(missing[0]), criterion.id),
        )
    elif len(rows) < wanted:
        short = f"A judge asks for {wanted} examples of {criterion.id}, and the development split has {len(rows)}."
        logging.getLogger("requal").warning('%s "requal sample --split development" draws more to label.', short)
    contents = space.contents(row["revision"] for row in rows)
    examples = [
        Example(
            input=content.input,
            output=content.output,
            output_b=content.output_b,
            context=content.context,
            reference="\n".join(content.references) or None,
            label=row["label"],
            why=row["notes"] or "",
        )
        for row in rows
        for content in [contents[row["revision"]].only(criterion.fields)]
    ]
    revisions = tuple(row["revision"] for row in rows)
    return {
        "criterion_version": criterion.version,
        "examples": tuple(examples),
        "example_revisions": revisions,
        "example_names": names,
    }


def _names(judge: Judge) -> tuple[str, ...]:
    return () if isinstance(judge.examples, int) else judge.examples
