"""What to do after a run. No step quotes an item or a provider, so all of them may be published."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from requal.grading.stops import Stops
from requal.labels.assignment import WrittenPacket
from requal.measures.thresholds import awaited_thresholds
from requal.records.decisions import Result
from requal.records.grants import Standing
from requal.records.monitoring import CheckResult
from requal.store.workspace import Workspace
from requal.wording import counted


def grant_steps(
    grants: Sequence[Standing], checks: Sequence[CheckResult], old_labels: Mapping[str, str]
) -> Iterator[str]:
    """What would win a grant back, keep it, or make it live."""
    failed = [check for check in checks if check.outcome == "failed"]
    for judge in dict.fromkeys(check.judge for check in failed if check.check in ("sentinel", "served_model")):
        ways = 'Pin the old one and run "requal nightly", or give the judge a new "version"'
        yield f"the model behind {judge} has changed. {ways}."
    if any(check.check == "traffic_shift" for check in failed):
        yield 'label the new traffic, as it has shifted. "requal nightly" writes the packet.'
    for criterion, reason in old_labels.items():
        yield f'add labels for {criterion}, as {reason}. "requal nightly" writes the packet.'
    for grant in grants:
        if grant.state == "awaiting_approval" and not grant.slice:
            named = f"--judge {grant.judge} --criterion {grant.criterion}"
            yield f'release blocking waits for "requal approve {named} --by NAME --reason TEXT".'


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
    for packet in packets:
        form = Path(packet.files[0]).relative_to(space.project.root) if packet.files else packet.name
        then = '"requal labels import FILE --kind human" and "requal run"'
        yield f"have {packet.annotator} label {counted(packet.entries, 'item')} in {form}, then run {then}."
    if packets:
        yield 'to label in the browser with nothing to import, alone or as a team, run "requal label --kind human".'
    if labels["n_doubtful"]:
        doubtful = counted(labels["n_doubtful"], "doubtful item")
        yield f'have a second person settle {doubtful} with "requal labels adjudicate".'
    if not stopped:
        yield from awaited_thresholds(space)
    if not space.project.judges:
        yield 'add a judge under "judges" in requal.yaml.'
    open_roles = [r for r in results if not r.slice and r.next_role and r.decisions[r.next_role].more_labels]
    open_roles.sort(key=lambda r: (r.next_role and r.decisions[r.next_role].more_labels) or 0)  # the nearest first
    if not items["n_qualification"]:
        yield "the qualification split is empty. Add items from more clusters, or start again with other splits."
    elif not packets and not labels["n_qualification"]:
        yield 'no qualification item has a label. "requal sample" draws some to label.'
    elif not packets and (wanting := [r for r in open_roles if r.support.labelled < r.support.items]):
        yield f'"requal sample --role {wanting[0].next_role}" draws the next labels for {wanting[0].judge}.'
    elif not packets and open_roles:
        yield f"every item is labelled, so settling {open_roles[0].judge} takes more items."
