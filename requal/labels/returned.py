"""A filled packet on its way in, as the checked table `matched`."""

import os
from pathlib import Path
from typing import Any

import pyarrow as pa

from requal.config.project import Project
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted
from requal.hashing import file_digest
from requal.labels.assignment import packet_id
from requal.labels.incoming import INCOMING, numbered, supply_matched
from requal.labels.labellers import LabellerNames
from requal.labels.packet import Answer, ReturnedPacket
from requal.scale import normal, unswap
from requal.store.store import stored_time
from requal.store.workspace import Workspace

ON_A_PACKET = pa.schema([*INCOMING, ("item", pa.string()), ("revision", pa.string()), ("n_matches", pa.int64())])
Assignment = dict[str, Any]


def match_packet(
    space: Workspace,
    returned: ReturnedPacket,
    file: Path,
    kind: LabelKind,
    annotator: str | None,
    values: dict[str, str],
) -> None:
    project, labellers = space.project, LabellerNames(space)
    assignments = _assignments(space, returned)
    place = {"file": os.path.relpath(file, project.root), "file_digest": file_digest(file)}
    # A long text runs on over several rows of a sheet, and a labeller may fill in each.
    distinct = {(a.token, a.annotator, normal(a.label or "")): a for a in reversed(returned.answers)}
    rows = []
    for answer in sorted([*distinct.values(), *_blanks(returned, assignments)], key=lambda answer: answer.row):
        assigned = assignments.get(answer.token)
        if assigned is None:
            cause = f"packet_id {quoted(answer.token)} is on no packet that this project has handed out."
            fix = "Import it into the project that it came from (--project), with that column as it came."
            fix += ' A packet from "requal score" goes to its --labels.'
            raise InputError(cause, fix, file=file, row=answer.row)
        if assigned["criterion"] not in project.criteria:
            cause = f"it answers the criterion {quoted(assigned['criterion'])}, which no rubric has any more."
            fix = 'If it was only renamed, give it that id again. Otherwise label the packet that "requal run" names.'
            raise InputError(cause, fix, file=file, row=answer.row)
        given = {
            "row": answer.row,
            "id": answer.token,
            "n_matches": 1,
            "label": _label(project, answer, assigned, values, file),
            "notes": answer.notes,
            "kind": kind,
            "blind": answer.blind and assigned["purpose"] != "review",
            "annotator": labellers.spelled(annotator or answer.annotator or assigned["annotator"]),
            "labelled_at": answer.labelled_at and stored_time(answer.labelled_at),
        }
        rows.append(assigned | place | given)
    supply_matched(space, numbered(pa.Table.from_pylist(rows, ON_A_PACKET)))
    if other := space.db.first("labels/same_packet_file"):
        what, who = "this very file" if other["same_file"] else "another download of it", quoted(other["annotator"])
        fix = (
            f'Give --annotator {who} or, if a second labeller gave the same answers, name them in a column "annotator".'
        )
        raise InputError(f"{what} was imported as the work of {who}, and would count twice.", fix, file=file)


def _assignments(space: Workspace, returned: ReturnedPacket) -> dict[str, Assignment]:
    """The entries of the file's packets, by id."""
    project = space.project
    space.db.supply("wanted_tokens", ({"token": answer.token} for answer in (*returned.answers, *returned.blanks)))
    assignments = {row["token"]: row for row in space.db.rows("labels/tokens")}
    # Ids once left out the codebook. If the sample has been drawn again since, a sheet's question vouches for them.
    if not assignments and all(answer.question for answer in returned.answers):
        assignments = {
            packet_id(project.settings.seed, row["packet"], (row["revision"], row["criterion"], row["claim"])): row
            for row in space.db.rows("labels/current_tokens", versions=[c.version for c in project.criteria.values()])
        }
    answered = {answer.token for answer in returned.answers}
    return {
        token: row for token, row in assignments.items() if row["criterion"] in project.criteria or token in answered
    }


def _blanks(returned: ReturnedPacket, assignments: dict[str, Assignment]) -> list[Answer]:
    """One for each entry that the file leaves without a label."""
    named = {answer.annotator for answer in returned.answers or returned.blanks}
    sole = next(iter(named)) if len(named) == 1 else None
    blanks = {token: Answer(0, token, None) for token in assignments if returned.omits_blanks}
    blanks |= {blank.token: blank for blank in reversed(returned.blanks) if blank.token in assignments}
    for answer in returned.answers:
        blanks.pop(answer.token, None)
    return [Answer(b.row, b.token, None, None, b.annotator or sole, b.labelled_at) for b in blanks.values()]


def _label(project: Project, answer: Answer, assigned: Assignment, values: dict[str, str], file: Path) -> str | None:
    if answer.label is None:
        return None
    criterion = project.criteria[assigned["criterion"]]
    is_current = assigned["criterion_version"] == criterion.version
    if is_current and answer.question and _letters(answer.question) != _letters(criterion.question):
        cause = f"it answers {quoted(answer.question)}, but this project asks {quoted(criterion.question)}."
        fix = "Import it into the project that it came from or, if the question was only reworded, delete that column."
        raise InputError(cause, fix, file=file, row=answer.row)
    label = criterion.scale.read(answer.label, values)
    if label is None:
        fix = f'Change it to one of {", ".join(criterion.scale.decisions)} or "cannot tell". Nothing was written.'
        raise InputError(f"{quoted(answer.label)} is not a known label.", fix, file=file, row=answer.row)
    return unswap(label) if assigned["order_shown"] == "BA" else label


def _letters(text: str) -> str:
    """Spreadsheets change quotes, dashes and line ends."""
    return "".join(filter(str.isalnum, text.casefold()))
