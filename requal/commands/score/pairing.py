"""Which items are the baseline and which the new version, and which of them answer the same question."""

from pathlib import Path

from requal.commands.score.outputs import Outputs
from requal.commands.score.scores import PairBy, Pairing
from requal.errors import InputError, quoted, suggest
from requal.store.database import Database


def choose_sides(db: Database, *, is_apart: bool, system: str | None, baseline_system: str | None) -> bool:
    """Make `scored_items`. Returns whether a side holds several systems, so that pairs must share theirs."""
    rows = db.rows("scoring/scored_systems")
    new = [row["system"] for row in rows if not row["in_baseline"]]
    old = [row["system"] for row in rows if row["in_baseline"]] if is_apart else new
    for name, present in ((system, new), (baseline_system, old)):
        if name is not None and name not in present:
            named = sorted(filter(None, present))
            fix = suggest(name, named) if named else 'Map "system" under the source\'s columns, and fill that column.'
            raise InputError(f"there is no system {quoted(name)} among the outputs.", fix)
    if baseline_system is not None and not is_apart:
        others = [name for name in new if name not in (None, baseline_system)]
        if system == baseline_system or not others:
            raise InputError(f"{quoted(baseline_system)} would be compared with itself.", "Name two systems.")
        if system is None and len(others) > 1:
            fix = f"Name the new one with --system. {suggest('', others)}"
            raise InputError(f"there are {len(others)} systems besides {quoted(baseline_system)}.", fix)
        system = system or others[0]
    db.build("scoring/scored_items", is_apart=is_apart, system=system, baseline_system=baseline_system)
    return (system is None and len(new) > 1) or (baseline_system is None and len(old) > 1)


def pair(outputs: Outputs, by: PairBy | None, *, by_system: bool, file: Path) -> Pairing:
    """Make `matches`: by id, unless more items share an input than share both an id and an input."""
    db = outputs.space.db

    def match(way: PairBy) -> Pairing:
        db.build("scoring/matches", by_input=way == "input", by_system=by_system)
        return Pairing(by=way, **db.first("scoring/match_counts"))

    has_ids = outputs.have_ids()
    if by == "id" and not has_ids:
        raise InputError("a file has no ids to pair by.", "Add an id column to both, or use --pair-by input.")
    pairing = match(by or ("id" if has_ids else "input"))
    if by is None and has_ids and (pairing.other_inputs or min(pairing.only_new, pairing.only_baseline)):
        by_input = match("input")
        pairing = by_input if by_input.pairs > pairing.pairs - pairing.other_inputs else match("id")
    if not pairing.pairs:
        shared: str = by or ("id and no input" if has_ids else "input")
        fix = "Run both versions on the same items, and keep their ids or their inputs."
        if by_system:
            shared += " within a system"
            fix += " To compare systems of different names, give --system and --baseline-system."
        raise InputError(
            f"the new version and the baseline share no items: they have no {shared} in common.", fix, file=file
        )
    return pairing
