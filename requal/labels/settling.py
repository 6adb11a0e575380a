"""Settling doubtful items: by a second person's ruling, or by a named person's exclusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from requal.errors import InputError, quoted
from requal.labels.assignment import Question
from requal.labels.packet import Opinion
from requal.labels.resolution import material_claims
from requal.labels.saved_rows import saved_rows
from requal.records.labels import DoubtfulItem
from requal.scale import normal
from requal.store.store import stored_time
from requal.store.tables import ANNOTATIONS
from requal.store.workspace import Workspace


def doubtful_items(space: Workspace, *, sealed: bool) -> list[DoubtfulItem]:
    """Those that wait to be settled, outside the acceptance split. `sealed` ones may be named where no verdict is."""
    rows = [row for row in saved_rows(space, "labels/doubtful_items") if sealed or not row["is_sealed"]]
    return [_record(row) for row in rows if row["doubt"] != "excluded" and row["split"] != "acceptance"]


@dataclass(frozen=True)
class Doubt:
    """What to ask about one doubtful item and criterion. Names are in their normal form."""

    questions: list[Question]
    seen_by: frozenset[str]
    gave_up: frozenset[str]
    """Those who were asked to rule, and could not tell."""


def open_doubts(space: Workspace, *, excluded: bool = False) -> list[Doubt]:
    rows = space.db.rows("labels/to_settle", seed=space.project.settings.seed, excluded=excluded)
    by_claim = {name for name, criterion in space.project.criteria.items() if criterion.design == "claims"}
    contents = space.contents({row["revision"] for row in rows if row["criterion"] in by_claim})
    doubts = []
    for row in rows:
        claims: list[str | None] = []
        if row["criterion"] in by_claim and all(opinion["claim"] for opinion in row["opinions"]):
            claims += (c for c in material_claims(contents[row["revision"]]) if c not in row["settled_claims"])
        questions = []
        for claim in claims or [None]:
            opinions = tuple(
                Opinion(o["who"], o["label"], o["reason"], o["saw_swapped"])
                for o in row["opinions"]
                if o["claim"] == claim
            )
            questions.append(Question(row["item"], row["revision"], row["criterion"], claim, opinions))
        doubts.append(Doubt(questions, frozenset(map(normal, row["seen_by"])), frozenset(map(normal, row["gave_up"]))))
    return doubts


def questions_for(space: Workspace, adjudicator: str, *, excluded: bool = False) -> tuple[list[Question], int]:
    """What to ask this person, and how many doubtful items need someone else."""
    doubts, me = open_doubts(space, excluded=excluded), normal(adjudicator)
    mine = [doubt for doubt in doubts if doubt.seen_by != {me} and me not in doubt.gave_up]
    return [question for doubt in mine for question in doubt.questions], len(doubts) - len(mine)


def exclude_items(
    space: Workspace, names: Sequence[str], criterion: str | None, system: str | None, by: str, reason: str
) -> list[DoubtfulItem]:
    """Log the exclusion of the doubtful items with these ids, all or none. Returns those that were not excluded yet."""
    known: dict[str, list[dict[str, Any]]] = {}
    for row in space.db.rows("labels/doubtful_items"):
        if criterion in (None, row["criterion"]) and system in (None, row["system"]):
            for name in {row["id"], row["item"], *row["packet_ids"]}:
                known.setdefault(name, []).append(row)
    chosen: dict[tuple[str, str], dict[str, Any]] = {}
    for name in names:
        rows = known.get(name.strip(), [])
        if not rows:
            fix = 'Give an id that "requal labels adjudicate" lists: an item that has a label cannot be excluded.'
            raise InputError(f"{quoted(name)} is not a doubtful item. Nothing was excluded.", fix)
        rows = [row for row in rows if row["doubt"] != "excluded"]
        if len(rows) > 1:
            fix = "Say which with --criterion or --system, or give its packet_id from an adjudication packet."
            raise InputError(f"{quoted(name)} names {len(rows)} doubtful items. Nothing was excluded.", fix)
        chosen |= {(row["item"], row["criterion"]): row for row in rows}
    act = {"purpose": "exclusion", "annotator": by, "notes": reason, "labelled_at": stored_time(space.now)}
    space.append(ANNOTATIONS, (_about(space, row) | act for row in chosen.values()))
    return [_record(row) for row in chosen.values()]


def _about(space: Workspace, row: dict[str, Any]) -> dict[str, object]:
    criterion, rubric = space.project.criteria[row["criterion"]], space.project.rubric_of(row["criterion"])
    subject = {name: row[name] for name in ("item", "revision", "criterion")}
    return subject | {"criterion_version": criterion.version, "rubric_version": rubric.version}


def _record(row: dict[str, Any]) -> DoubtfulItem:
    return DoubtfulItem(**{name: row[name] for name in DoubtfulItem.model_fields})
