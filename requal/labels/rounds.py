"""Rounds of labelling: how many items to ask for next, and the packets of those still unanswered."""

from collections.abc import Collection, Sequence

from requal.config.policy import Role
from requal.config.settings import PacketFormat
from requal.labels.assignment import Question, WrittenPacket, issue_packets
from requal.labels.sampling import Frame, SampleRequest, top_ups
from requal.labels.saved_rows import saved_rows
from requal.records.decisions import Result
from requal.store.workspace import Workspace


def next_requests(
    frame: Frame, results: Sequence[Result], role: Role | None, part: dict[str, str]
) -> list[SampleRequest]:
    """Nothing while labels are outstanding: it is not known yet what they will leave open."""
    sampling = frame.space.project.settings.sampling
    if any(row["split"] == frame.split for row in outstanding(frame.space)) and not part:
        return []
    measured = any(result.support.labelled > result.support.by_model for result in results)
    if frame.split == "qualification" and not part and measured:
        return top_ups(results, role or sampling.role)
    if frame.split != "development" and frame.draw([]).selected and not part:
        return []
    if role or (part and not sampling.size):
        return [(part, frame.size_for(role or sampling.role))]
    return [(part, sampling.size or frame.first_size())]


def outstanding(space: Workspace) -> list[dict[str, str]]:
    return saved_rows(space, "samples/outstanding", seed=space.project.settings.seed)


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
