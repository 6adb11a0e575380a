"""From raw annotations to one label for each item and criterion."""

from functools import cache
from pathlib import Path

from requal.config.project import Project
from requal.content import Content
from requal.judges.claims import claims_of
from requal.store.tables import ANNOTATIONS
from requal.store.workspace import Workspace


def resolve_labels(space: Workspace) -> str:
    """Bring `labels` and the `votes` behind them up to date. Returns the checkpoint's key."""
    db, settings = space.db, space.project.settings
    criteria = [
        {
            "id": criterion.id,
            "version": criterion.version,
            "labels_from": criterion.labels_from or rubric.labels_from,
            "failing": sorted(criterion.scale.failing),
        }
        for rubric in space.project.rubrics
        for criterion in rubric.criteria
    ]
    db.supply("criteria", criteria)
    label_sources = source_identities(space.project)
    enough = settings.policy.diagnostic.labels or 1
    inputs = (space.population(), space.store.state(ANNOTATIONS), criteria, label_sources, enough)

    standing = cache(lambda: db.build("labels/standing", label_sources=label_sources))

    def write_votes(path: Path) -> None:
        standing()
        db.build("labels/withdrawn_dissent", label_sources=label_sources)
        db.write_parquet(path, "labels/counted_votes", enough=enough)

    def write_labels(path: Path) -> None:
        standing()
        claimed = space.contents(db.table("labels/claimed_revisions")["revision"].to_pylist())
        rows = [
            {"revision": revision, "claim": claim, "n_material": len(claims)}
            for revision, content in claimed.items()
            for claims in [material_claims(content)]
            for claim in claims
        ]
        db.supply("material_claims", rows)
        db.write_parquet(path, "labels/labels")

    db.load("counted_votes", [space.checkpoint("votes", inputs, write_votes)])
    db.fill("votes", "labels/stored_votes")
    path = space.checkpoint("labels", inputs, write_labels)
    db.load("labels", [path])
    return path.stem


def source_identities(project: Project) -> list[str]:
    """The entries under `labels`. What others once gave stays in the store, and does not count."""
    return [source.identity for source in project.settings.labels]


def material_claims(content: Content) -> dict[str, str]:
    """The text of each claim that can fail the item, by id."""
    return {claim.id: claim.text for claim in claims_of(content) if claim.material}
