"""`requal probe`: chosen probes on a chosen judge. It needs no labels, and grants nothing."""

from collections.abc import Sequence
from typing import Literal

from requal.config.judges import Judge
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted
from requal.grading.freezing import freeze
from requal.grading.grading import Grading
from requal.grading.seal import note_examples
from requal.judges.versions import is_recorded
from requal.pipeline.inputs import Inputs
from requal.probes.bench import Bench, ProbeGrader, job_for
from requal.probes.catalogue import SELF_PREFERENCE, catalogue, named
from requal.probes.cautions import cautions
from requal.probes.families import grid_judges
from requal.probes.sample import SCOUTED, first_sample
from requal.probes.suite import run_suite
from requal.records.audit import Caution
from requal.records.base import Calls, Record
from requal.records.decisions import ProbeResult
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


class Probed(Record):
    judge: str
    status: Literal["complete", "incomplete"]
    stopped: str | None = None
    """Why it could not finish. Running it again resumes it."""
    calls: Calls
    probes: list[ProbeResult]
    cautions: list[Caution]


def probe(
    project: Folder = ".",
    *,
    judge: str,
    probes: Sequence[str] = (),
    criterion: str | None = None,
    retry_errors: bool = False,
) -> Probed:
    """Run the named probes, or all that apply. The next `run` uses these calls and does not repeat them."""
    with synced_workspace(project) as space:
        probed, known = space.project.judge(judge), catalogue(space.project)
        names = [probes] if isinstance(probes, str) else probes
        chosen = list(dict.fromkeys(named(name, known) for name in names)) or list(known.values())
        criteria = space.project.criteria_of(probed)
        if criterion is not None:
            if space.project.criterion(criterion) not in criteria:
                raise InputError(f"{quoted(judge)} does not grade {quoted(criterion)}.", 'See its "criteria".')
            criteria = (space.project.criterion(criterion),)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            freeze(grading)
            grading.record()
            callers = {name: ProbeGrader(grading, name) for name in space.project.judges}
            results: list[ProbeResult] = []
            for each in criteria:
                if SELF_PREFERENCE in chosen:
                    _fill_grid(grading, probed, each, callers)
                bench = Bench(grading, probed, each, callers[judge], retry_errors=retry_errors)
                results += run_suite(bench, chosen, asked_for=bool(names))
            note_examples(space, results)
            stop = next((str(caller.stop) for caller in callers.values() if caller.stop), None)
            return Probed(
                judge=judge,
                status="incomplete" if stop else "complete",
                stopped=stop,
                calls=grading.calls,
                probes=results,
                cautions=[caution for caution in cautions(space.project) if caution.judge == judge],
            )


def _fill_grid(grading: Grading, judge: Judge, criterion: Criterion, callers: dict[str, ProbeGrader]) -> None:
    """Without labels, the judges of the other families have graded nothing yet. They grade this judge's sample."""
    project = grading.space.project
    peers = [project.judge(name) for name in grid_judges(project, judge, criterion) if name != judge.name]
    if peers and not is_recorded(project, judge):
        cases = first_sample(Bench(grading, judge, criterion, callers[judge.name])).cases
        for peer in (peer for peer in peers if not is_recorded(project, peer)):
            Bench(grading, peer, criterion, callers[peer.name]).ask(job_for(case, SCOUTED) for case in cases)
