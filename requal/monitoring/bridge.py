"""Bridge studies: a judge's present version beside the one before it, item by item."""

from requal.grading.grading import Grading
from requal.records.grants import JudgeCriterion
from requal.records.monitoring import Bridge
from requal.store.history import manifests


def bridges(grading: Grading) -> list[Bridge]:
    studies = []
    for (judge, criterion), old in earlier_versions(grading).items():
        new = grading.versions[judge, criterion]
        rows = grading.space.db.rows("monitoring/bridge", judge=judge, criterion=criterion, old=old, new=new)
        table: dict[str, dict[str, int]] = {}
        for row in rows:
            table.setdefault(row["old_verdict"], {})[row["new_verdict"]] = row["n_items"]
        counts = {name: sum(row[f"n_{name}"] for row in rows) for name in ("items", "labelled", "fixed", "broken")}
        changed = sum(row["n_items"] for row in rows if row["old_verdict"] != row["new_verdict"])
        names = {"judge": judge, "criterion": criterion, "old_version": old, "new_version": new}
        studies += [Bridge.model_validate(names | counts | {"changed": changed, "table": table})] if rows else []
    return studies


def earlier_versions(grading: Grading) -> dict[JudgeCriterion, str]:
    """The last other version that a run finished with. One that was only tried, or cut short, does not count."""
    earlier: dict[JudgeCriterion, str] = {}
    for manifest in manifests(grading.space.store):
        for entry in manifest["judges"] if manifest["status"] != "incomplete" else []:
            subject = entry["judge"], entry["criterion"]
            if grading.versions.get(subject, entry["version"]) != entry["version"]:
                earlier[subject] = entry["version"]
    return {subject: earlier[subject] for subject in grading.versions if subject in earlier}
