"""What the probes found, kept in requal.lock for `score`, which in CI has no store."""

from collections.abc import Mapping, Sequence

from requal.records.decisions import ProbeResult
from requal.records.grants import JudgeCriterion
from requal.records.lock import LockFile, Sensitivity


def note_sensitivities(lock: LockFile, probes: Sequence[ProbeResult], versions: Mapping[JudgeCriterion, str]) -> None:
    """A finding stays until the probe clears that version. A run in which it could not tell changes nothing."""
    earlier = (old for old in lock.sensitivities if versions.get((old.judge, old.criterion)) == old.judge_version)
    flagged = {(old.judge, old.criterion, old.probe) for old in earlier}
    flagged -= {(p.judge, p.criterion, p.probe) for p in probes if p.outcome == "within_threshold"}
    flagged |= {(p.judge, p.criterion, p.probe) for p in probes if p.outcome == "flagged"}
    lock.sensitivities = [
        Sensitivity(judge=judge, judge_version=versions[judge, criterion], criterion=criterion, probe=probe)
        for judge, criterion, probe in sorted(flagged)
    ]
