"""What the organiser is shown. It names no item, so nothing sealed stands beside a verdict."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from statistics import median

from requal.commands.label.jobs import StartedCommand
from requal.commands.label.outlook import JudgeOutlook
from requal.commands.label.session import Session
from requal.commands.label.survey import CriterionProgress, PairAgreement, Survey
from requal.config.policy import Role
from requal.labels.served.desk import Desk
from requal.records.base import Record
from requal.wording import counted

BREAK = timedelta(minutes=5)
"""A longer gap between two answers is not the time that an item took."""


class LabellerProgress(Record):
    name: str
    labelled: int
    skipped: int
    holding: int
    is_present: bool
    seconds_each: float | None
    """The median of their recent answers."""


class LabellingProgress(Record):
    name: str
    role: Role
    headline: str
    is_settled: bool
    """Whether the last run qualified or refused every judge for the role."""
    notes: list[str]
    judges: list[JudgeOutlook]
    criteria: list[CriterionProgress]
    labellers: list[LabellerProgress]
    pairs: list[PairAgreement]
    left: int
    """Roughly, the answers that the sample still needs."""
    per_hour: int | None
    """The pace of those who are present, together."""
    doubtful: int
    for_another: int
    """The doubtful items that nobody on this team may rule on."""
    last_run: str | None
    new_answers: int
    """Since that run began."""
    is_paused: bool
    job: StartedCommand | None


def progress(session: Session) -> LabellingProgress:
    desk, survey = session.desk, session.survey
    labellers = [_labeller(desk, name) for name in desk.team.names]
    paces = [3600 / person.seconds_each for person in labellers if person.is_present and person.seconds_each]
    stuck = desk.stuck()
    return LabellingProgress(
        name=survey.work.project.settings.name,
        role=survey.role,
        headline=_headline(survey),
        is_settled=survey.is_settled,
        notes=list(_notes(session, stuck)),
        judges=survey.outlooks,
        criteria=survey.criteria,
        labellers=labellers,
        pairs=survey.pairs,
        left=desk.left(),
        per_hour=round(sum(paces)) if paces else None,
        doubtful=len(survey.work.doubts),
        for_another=stuck,
        last_run=survey.last_run,
        new_answers=survey.new_answers,
        is_paused=desk.is_paused,
        job=session.job,
    )


def _headline(survey: Survey) -> str:
    if not survey.outlooks:
        return 'There is no judge to decide on yet. Add one under "judges" in requal.yaml.'
    if survey.is_settled:
        words = {"qualified": "is qualified", "not_qualified": "has failed"}
        several = len(survey.criteria) > 1
        told = [f"{o.judge} {words[o.outcome or '']}{f' on {o.criterion}' * several}" for o in survey.outlooks]
        return f"The question is settled for {survey.role}: {', '.join(told)}. It needs no more labels."
    if left := min(outlook.labels_to_look or 0 for outlook in survey.outlooks if not outlook.is_settled):
        return f"About {counted(left, 'more label')} until the next counted look. A bad judge can fail sooner."
    if survey.new_answers or any(outlook.outcome is None for outlook in survey.outlooks):
        return "There are enough labels for a counted look. Run the pipeline."
    return "The last run left the question open. Its reason is given for each judge."


def _labeller(desk: Desk, name: str) -> LabellerProgress:
    seat = desk.seats.of(name)
    gaps = [later - earlier for earlier, later in pairwise(seat.answer_times) if later - earlier < BREAK]
    return LabellerProgress(
        name=name,
        labelled=seat.labelled,
        skipped=seat.skipped,
        holding=len(seat.hand),
        is_present=desk.is_present(seat),
        seconds_each=median(gap.total_seconds() for gap in gaps) if gaps else None,
    )


def _notes(session: Session, stuck: int) -> Iterator[str]:
    if session.problem:
        yield f"The project could not be read again, so these figures are old. {session.problem}"
    if stuck:
        yield (
            f"Nobody here may rule on {counted(stuck, 'doubtful item')}. Restart with --adjudicator NAME for someone "
            'new, or list them with "requal labels adjudicate" and set them aside with "requal labels exclude".'
        )
    if session.desk.is_paused:
        yield "No new item is being dealt. People can finish those that are begun."
