"""The sentinel steps: is each judge still the one that was measured?"""

from collections.abc import Collection, Sequence

from requal.authority.ledger import Ledger
from requal.grading.grading import Grading
from requal.grading.stops import Stops, catching_stop
from requal.monitoring.checks import Checks
from requal.monitoring.sentinel import Sentinel
from requal.records.decisions import Result


def check_sentinels(grading: Grading, run_id: str, *, nightly: bool) -> Stops:
    """For the grants that stand. It comes before any other call, so that a short budget goes to them."""
    ledger, checks, stops = Ledger(grading.space), Checks(grading, run_id), Stops()
    for judge in grading.space.project.judges:
        sentinel = Sentinel(grading, checks, judge, nightly=nightly)
        with grading.space.step("sentinel"), catching_stop(judge) as stopped:
            sentinel.grade(sentinel.watched(ledger))
        stops |= stopped
    return stops


def prepare_sentinels(
    grading: Grading, run_id: str, previewed: Sequence[Result], skipped: Collection[str], *, nightly: bool
) -> Stops:
    """For the judges that are about to get a grant."""
    ledger, checks, stops = Ledger(grading.space), Checks(grading, run_id), Stops()
    for judge in (judge for judge in grading.space.project.judges if judge not in skipped):
        sentinel = Sentinel(grading, checks, judge, nightly=nightly)
        with grading.space.step("sentinel"), catching_stop(judge) as stopped:
            sentinel.grade(sentinel.qualified(ledger, previewed))
        stops |= stopped
    return stops
