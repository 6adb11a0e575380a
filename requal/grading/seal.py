"""The sealed half of the qualification split, and the record of what people were shown of the rest.

People mend a judge from the errors that they see, so those items cannot vouch for it afterwards. Order is told by the
parts of `showings` and never by the clock. All of this needs the labels resolved and the store's lock.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from requal.errors import InputError, Interrupted, quoted
from requal.judges.versions import instructions_digest, judge_versions
from requal.labels.saved_rows import saved_rows, state_read_by
from requal.records.decisions import ProbeResult
from requal.store.history import manifests
from requal.store.tables import INSTRUCTIONS, SHOWINGS
from requal.store.workspace import Workspace

SHORTEST_QUOTE, QUOTE_LENGTH = 12, 30
"""In characters: a whole text, and a part of one, that would hardly be in a message by chance."""
QUOTES_SEALED = 'The provider\'s message quotes a sealed item. "requal try" calls it with development items.'


def note_instructions(space: Workspace) -> list[dict[str, Any]]:
    """Put the judges' present instructions on record, which makes `shown_before` readable.

    Returns what, beside the population, decides the rows of that relation: for a checkpoint's key.
    """
    project, db = space.project, space.db
    present = [
        {
            "judge": judge,
            "criterion": criterion,
            "instructions": instructions_digest(project, project.judge(judge), project.criteria[criterion], space.lock),
            "judge_version": version,
        }
        for (judge, criterion), version in judge_versions(project, space.lock).items()
    ]
    db.supply("present_instructions", present)
    upgrading = _start_seal(space)
    _note_lost_reports(space)
    space.append(INSTRUCTIONS, db.build("seal/new_instructions", upgrading=upgrading))
    return db.rows("seal/first_seen")


def note_listed(space: Workspace, criteria: Collection[str]) -> None:
    """Disagreements are listed on these criteria, so all their labelled items that are not sealed count as shown.

    To set aside only the listed ones would leave just those that the judge had right, and flatter its successor.
    """

    def inputs() -> object:
        return sorted(criteria), state_read_by(space, "seal/open_half"), space.store.state(SHOWINGS)

    note_instructions(space)
    if not space.is_done("listing", inputs()):
        space.db.fill("displayed", "seal/open_half", criteria=sorted(criteria))
        _append_showings(space, "report")
        space.mark_done("listing", inputs())
    (shown,) = saved_rows(space, "seal/shown_counts")
    space.lock.n_shown = max(space.lock.n_shown, shown["n_shown"])
    space.lock.is_seal_broken |= shown["is_seal_broken"]


def note_examples(space: Workspace, probes: Collection[ProbeResult]) -> None:
    for criterion in dict.fromkeys(probe.criterion for probe in probes if probe.examples):
        ids = [example.id for probe in probes if probe.criterion == criterion for example in probe.examples]
        space.db.fill("displayed", "seal/named_items", criterion=criterion, ids=ids)
        _note_displayed(space, "probe")


def note_reviewed(space: Workspace, entries: Iterable[Mapping[str, object]]) -> None:
    """Each entry of the review packet has a `revision` and a `criterion`."""
    space.db.supply("displayed", entries)
    _note_displayed(space, "review")


def sealed_among(space: Workspace, revisions: Iterable[str]) -> frozenset[str]:
    space.db.supply("wanted_revisions", ({"revision": revision} for revision in revisions))
    return frozenset(row["revision"] for row in space.db.rows("seal/sealed_revisions"))


@contextmanager
def keeping_sealed(space: Workspace, judge: str) -> Iterator[None]:
    """A failure that stops a judge passes on the provider's message, unless that quotes a sealed item."""
    try:
        yield
    except Interrupted as stop:
        if _quotes_sealed(space, stop.private):
            raise Interrupted(stop.public, QUOTES_SEALED) from None
        raise
    except InputError as error:
        if _quotes_sealed(space, error.cause):
            cause = f"the judge {quoted(judge)} has its requests rejected. {QUOTES_SEALED}"
            raise InputError(cause, error.fix, file=error.file, line=error.line) from None
        raise


def lift_seal(space: Workspace, by: str, reason: str) -> bool:
    """Unseal the items that have labels now, which then count as shown. Returns whether there were any."""
    if not space.db.first("seal/seal_overview")["n_sealed"]:
        return False
    note_listed(space, space.project.criteria)
    space.append(SHOWINGS, space.db.build("seal/to_unseal", actor=by, reason=reason))
    return True


def _quotes_sealed(space: Workspace, message: str) -> bool:
    pieces = [message[start : start + QUOTE_LENGTH] for start in range(0, len(message) - QUOTE_LENGTH + 1, 5)]
    return bool(
        pieces and space.db.first("seal/quoted_sealed_item", message=message, pieces=pieces, shortest=SHORTEST_QUOTE)
    )


def _note_displayed(space: Workspace, occasion: str) -> None:
    note_instructions(space)  # first, as the judges that are here now cannot have been mended on what follows
    _append_showings(space, occasion)


def _append_showings(space: Workspace, occasion: str) -> None:
    space.append(SHOWINGS, space.db.build("seal/new_showings", occasion=occasion))


def _start_seal(space: Workspace) -> bool:
    """In a store from before the seal, record what its reports gave away. Returns whether this is such a store."""
    space.db.supply("earlier_versions", [])
    if space.store.parts(INSTRUCTIONS):
        return False
    runs = manifests(space.store)
    if any(SHOWINGS.name in run["last_part"] for run in runs) or not (runs or space.db.first("seal/any_run_event")):
        return False
    space.db.supply("earlier_versions", ({"judge_version": j["version"]} for run in runs for j in run["judges"]))
    known = {name: runs[-1]["last_part"][name] if runs else None for name in ("annotations", "judgments")}
    space.append(SHOWINGS, space.db.build("seal/shown_before_the_seal", **known))
    return True


def _note_lost_reports(space: Workspace) -> None:
    """requal.lock tells of reports that this store has no record of. Only older judges are in the clear."""
    lock, db = space.lock, space.db
    if not lock.n_shown or (loss := db.first("seal/loss"))["part"] or loss["n_shown"] >= lock.n_shown:
        return
    space.append(SHOWINGS, db.build("seal/lost_showings", is_seal_broken=lock.is_seal_broken))
    newer = {entry.judge_version for entry in lock.history if not entry.predates_showings}
    older = {entry.judge_version for entry in lock.history} - newer
    space.append(INSTRUCTIONS, ({"judge_version": version, "after_showing": 0} for version in sorted(older)))
