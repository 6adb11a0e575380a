"""Asking for labels: a sample, an adjudication or a review, each ending in packets."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from requal.authority.decisions import Result
from requal.config.policy import Role
from requal.config.settings import PacketFormat
from requal.config.sources import Split
from requal.errors import InputError
from requal.grading.grading import Grading
from requal.inputs import Inputs
from requal.labels.assignment import Question, WrittenPacket, issue_packets
from requal.labels.sampling import Frame, Request, Round, stratifying_judge, top_ups
from requal.measures.figures import Record
from requal.report.history import last_audit
from requal.workspace import Folder, Workspace


class Packets(Record):
    packets: list[WrittenPacket]


class Sample(Round, Packets):
    pass


def sample(
    project: Folder = ".",
    *,
    size: int | None = None,
    role: Role | None = None,
    split: Split = "qualification",
    slice: Mapping[str, str] | None = None,
    annotators: Sequence[str] = (),
    overlap: float | None = None,
    formats: Collection[PacketFormat] = (),
    now: datetime | None = None,
) -> Sample:
    """Draw `size` more items and write their packets.

    Without a size, the first round is sized for `role`, and a later one tops up what the last run left open.
    """
    if (size is not None and size < 0) or not 0 <= (overlap or 0) <= 1:
        raise InputError("a size cannot be negative, and an overlap is a share.", "Use an overlap from 0 to 1.")
    with Workspace(project, now) as space:
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            frame = stratified_frame(grading, split)
            if size is None:
                last = last_audit(space.store)
                requests = next_requests(frame, last.results if last else [], role, dict(slice or {}))
            else:
                requests = [(dict(slice or {}), size)] if size else []
            drawn = frame.draw(requests)
            return Sample(**dict(drawn), packets=label_packets(space, annotators, overlap, formats))


def adjudicate(
    project: Folder = ".", *, annotator: str = "adjudicator", formats: Collection[PacketFormat] = ()
) -> Packets:
    """Write a packet of the items on which labellers disagree."""
    with Workspace(project) as space, Inputs(space).stored():
        disputes = [
            Question.from_row(row) for row in space.db.rows("labels/disputes", seed=space.project.settings.seed)
        ]
        return Packets(packets=issue_packets(space, disputes, "adjudication", annotators=[annotator], formats=formats))


def review(
    project: Folder = ".",
    *,
    judge: str,
    queue: bool = False,
    recent: int | None = None,
    annotator: str = "reviewer",
    formats: Collection[PacketFormat] = (),
) -> Packets:
    """Write a packet of the items on which a judge differs from the labels or, with `queue`, left undecided.

    With `recent`, it holds so many of its latest verdicts on traffic, for the nightly offline-to-live check.
    It shows the verdicts, so its answers are kept as not blind and enter no estimate.
    """
    with Workspace(project) as space:
        space.project.judge(judge)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            grading.record()
            query, choice = (
                ("upkeep/to_review", {"most": recent}) if recent else ("labels/for_review", {"queue": queue})
            )
            rows = space.db.rows(query, judge=judge, seed=space.project.settings.seed, **choice)
            questions = [Question.from_row(row) for row in rows]
            return Packets(packets=issue_packets(space, questions, "review", annotators=[annotator], formats=formats))


def first_round(grading: Grading) -> None:
    """A project with no label and no sample gets one, so that its first run ends with something to do."""
    space = grading.space
    if not space.db.first("samples/last_round")["round"] and not space.db.first("labels/has_any")["has_any"]:
        frame = stratified_frame(grading)
        frame.draw(next_requests(frame, [], None, {}))


def stratified_frame(grading: Grading, split: Split = "qualification") -> Frame:
    if judge := stratifying_judge(grading.space.project):
        grading.grade(judge.name, split=split)
    return Frame(grading.space, split)


def next_requests(frame: Frame, results: Sequence[Result], role: Role | None, part: dict[str, str]) -> list[Request]:
    """Nothing while labels are outstanding: it is not known yet what they will leave open."""
    sampling = frame.space.project.settings.sampling
    if any(row["split"] == frame.split for row in outstanding(frame.space)) and not part:
        return []
    measured = any(result.support.labelled > result.support.by_model for result in results)
    if frame.split == "qualification" and not part and measured:
        return top_ups(results, role or sampling.role)
    if frame.draw([]).selected and not part:
        return []
    return [(part, sampling.size if sampling.size and not role else frame.size_for(role or sampling.role))]


def outstanding(space: Workspace) -> list[dict[str, str]]:
    return space.db.rows("samples/outstanding", seed=space.project.settings.seed)


def label_packets(
    space: Workspace,
    annotators: Sequence[str] = (),
    overlap: float | None = None,
    formats: Collection[PacketFormat] = (),
) -> list[WrittenPacket]:
    """The packets for every selected item that still lacks a label."""
    questions = [Question.from_row(row) for row in outstanding(space)]
    overlap = space.project.settings.sampling.overlap if overlap is None else overlap
    if not questions:
        return []
    return issue_packets(space, questions, "label", annotators=annotators, overlap=overlap, formats=formats)
