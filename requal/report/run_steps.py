"""The next steps that only a run can know of. None quotes an item or a provider, so all may be published."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from requal.config.rubric import FIRST_QUESTIONS
from requal.grading.stops import Stops
from requal.labels.assignment import WrittenPacket, labelling_task
from requal.measures.thresholds import awaited_thresholds
from requal.records.decisions import Result
from requal.records.monitoring import CheckResult
from requal.store.workspace import Workspace
from requal.wording import command_line, counted


def check_steps(checks: Sequence[CheckResult], old_labels: Mapping[str, str]) -> Iterator[str]:
    """What would win a grant back, or keep it."""
    failed = [check for check in checks if check.outcome == "failed"]
    for judge in dict.fromkeys(check.judge for check in failed if check.check in ("sentinel", "served_model")):
        ways = 'Pin the old one and run "requal nightly", or give the judge a new "version" and run "requal run"'
        yield f"the model behind {judge} has changed. {ways}."
    if any(check.check == "traffic_shift" for check in failed):
        yield 'label the new traffic, as it has shifted. "requal nightly" writes the packet.'
    for criterion, reason in old_labels.items():
        yield f'add labels for {criterion}, as {reason}. "requal nightly" writes the packet.'


def resuming_steps(results: Sequence[Result], stops: Stops) -> Iterator[str]:
    for judge, stop in stops.items():
        yield f'{judge} could not finish, and "requal run" resumes it. {stop.public}'
    for judge in dict.fromkeys(result.judge for result in results if result.ungraded and not stops):
        yield f'some calls of {judge} did not get through. "requal run" tries them again.'


def evidence_steps(
    space: Workspace,
    results: Sequence[Result],
    packets: Sequence[WrittenPacket],
    items: dict[str, Any],
    labels: dict[str, Any],
    *,
    stopped: bool,
) -> Iterator[str]:
    """What would bring the evidence that the open decisions lack."""
    criteria = space.project.criteria.values()
    if packets and not labels["n_qualification"] and any(c.question in FIRST_QUESTIONS.values() for c in criteria):
        yield (
            'write your own question in the rubric and run "requal run" again, as labels hold only for the question '
            'that they answer. If the one from "requal init" is what you mean, go on.'
        )
    for packet in packets:
        if packet.filled:
            sheet = Path(packet.filled).relative_to(space.project.root)
            importing = command_line("labels import", str(sheet), "--kind", "human")
            yield f'import the answers that wait in {sheet}, with {importing}. Then run "requal run".'
            continue
        form = Path(packet.files[0]).relative_to(space.project.root) if packet.files else packet.name
        then = '"requal labels import FILE --kind human" and "requal run"'
        yield f"{labelling_task(packet)} in {form}, then run {then}."
    if packets:
        yield 'to label in the browser with nothing to import, alone or as a team, run "requal label --kind human".'
    if labels["n_doubtful"] and not _rubric_comes_first(results):
        doubtful = counted(labels["n_doubtful"], "doubtful item")
        yield f'ask a second person to settle {doubtful}, with "requal labels adjudicate".'
    if not stopped:
        yield from awaited_thresholds(space)
    if not space.project.judges:
        yield 'add a judge under "judges" in requal.yaml.'
    if not items["n_qualification"]:
        yield "the qualification split is empty. Add items from more clusters, or start again with other splits."
    elif not packets and not labels["n_qualification"]:
        yield 'draw some items to label with "requal sample", as none in the qualification split has a label.'


def _rubric_comes_first(results: Sequence[Result]) -> bool:
    """Disputes are not worth settling under a rubric on which the labellers barely agree."""
    disputed = [result for result in results if not result.slice and result.support.doubtful]
    return bool(disputed) and all(any(p.name == "labellers" for p in r.requirements("diagnostic")) for r in disputed)
