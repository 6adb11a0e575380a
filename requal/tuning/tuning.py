"""One tuning from start to end: grade, search one half, measure the best on the other, and say what came of it."""

from collections.abc import Iterator, Sequence
from functools import partial

from requal.config.judges import Judge, ModelJudge
from requal.config.policy import Role
from requal.config.rubric import Criterion
from requal.grading.grading import Grading
from requal.judges.calls.budget import Allowance
from requal.judges.thresholds import thresholds_for
from requal.records.tuning import Tuning
from requal.tuning import advice
from requal.tuning.cases import Answers, Cases, Development, refitted
from requal.tuning.confirmation import confirm
from requal.tuning.entries import Entry, free_name, judge_of
from requal.tuning.members import failed_probes, graded_judges, revoked, why_left_out
from requal.tuning.objective import Candidate, Objective
from requal.tuning.search import Search
from requal.tuning.trials import Trials


def find_better(
    grading: Grading,
    allowance: Allowance,
    judge: Judge,
    criteria: Sequence[Criterion],
    role: Role,
    writer: ModelJudge | None,
) -> tuple[Tuning, Entry | None]:
    """What came of it, and the entry to propose if there is one. It takes the costliest of the `criteria`."""
    project = grading.space.project
    objective, graded = Objective(project.settings, role, judge.name), graded_judges(grading, allowance, judge)
    development = Development(grading, [each.name for each in graded])

    def searched_cost(cases: Cases) -> float:
        half = cases.take(~cases.held_out)
        return objective.cost(half, half.answers[judge.name]) if len(half) else 0

    cases = max((development.cases(criterion, judge.name) for criterion in criteria), key=searched_cost)
    if advice.labels_lacking(cases):
        return too_few(development, cases, judge.name, role), None
    criterion, graded = cases.criterion, [each for each in graded if each.name in cases.answers]
    left_out = {each.name: why for each in graded if (why := why_left_out(grading, each, judge, criterion, role))}
    others = [each for each in graded if each.name not in left_out]
    for each in others:
        if each != judge and each.thresholds == "auto" and thresholds_for(each, criterion, grading.space.lock, False):
            cases = refitted(cases, each.name, project.settings)
    trials = Trials(grading, allowance, objective, cases, free_name(project, judge.name))
    search = Search(trials, cases.take(~cases.held_out), judge)
    best = search.run([each for each in others if not each.member_names], writer)
    gain = confirm(objective, best, *trials.measured_on(best)) if best else None

    count, entry = development.count(cases), best.config if best and gain and not gain.doubt else None
    notes = list(_rival_notes(objective, cases, others, best if entry else None))
    notes += [f"No thresholds, panel or cascade were built on {name}, as {why}." for name, why in left_out.items()]
    if len(criteria) > 1:
        notes.append(f"This is for {criterion.id}, on which its errors cost most. --criterion names another.")
    if writer and search.unwritten:
        notes.append(f"{writer.name} wrote no guidance, as {search.unwritten}.")
    steps = ["raise --max-calls, or tune again to go on. No call will be repeated."] if search.ran_out else []
    if search.ran_out:
        notes.append("The search left some candidates out, as it had too few calls left.")
    if best and gain and entry:
        notes += (*advice.still_short(objective, role, gain), *_cautions(grading, judge, best, criterion))
    else:
        notes += (advice.dropped_line(name, limit, role) for name, limit in search.dropped.items())
        ungraded = [
            name
            for name, each in project.judges.items()
            if each not in graded and not each.member_names and criterion in project.criteria_of(each)
        ]
        steps += advice.what_would_help(project, judge, cases, count, gain, ungraded, writer is not None)
    tried = any(each.tried for each in search.searched.values())
    return Tuning(
        judge=judge.name,
        criterion=criterion.id,
        role=role,
        status="proposed" if entry else "nothing_better",
        headline=advice.outcome_line(judge.name, role, gain, tried),
        development=count,
        searched=list(search.searched.values()),
        gain=gain,
        notes=notes,
        next_steps=steps,
    ), entry


def too_few(development: Development, cases: Cases, judge: str, role: Role) -> Tuning:
    count, stale = development.count(cases), development.frame(cases.criterion)["n_stale"]
    return Tuning(
        judge=judge,
        criterion=cases.criterion.id,
        role=role,
        status="too_few_labels",
        headline=advice.too_few(cases, count, stale),
        development=count,
        next_steps=[advice.KEEP_STALE] * bool(stale) + [advice.draw_step(count, advice.labels_lacking(cases))],
    )


def _cautions(grading: Grading, judge: Judge, proposed: Candidate, criterion: Criterion) -> Iterator[str]:
    """What the measured gain does not speak for."""
    project = grading.space.project
    if others := [c.id for c in project.criteria_of(judge_of({"name": "new"} | proposed.config)) if c != criterion]:
        yield f'It also grades {", ".join(others)}, where the change was not measured. Check that with "requal try".'
    if revoked(grading, judge, criterion):
        yield f"The revocation of {judge.name} does not cover the proposal. Check that it mends the cause."
    for name in proposed.built_on:
        if fails := failed_probes(grading, project.judge(name), criterion):
            yield f"It is built on {name}, which {fails}. If it does so too, it will stop at monitoring."


def _rival_notes(
    objective: Objective, cases: Cases, others: Sequence[Judge], proposed: Candidate | None
) -> Iterator[str]:
    """A judge that the project has already is never the proposal, but it may be the better choice."""
    searched, held_out = cases.take(~cases.held_out), cases.take(cases.held_out)
    rival = objective.best(searched, (Candidate({}, each.name, partial(_as_graded, each.name)) for each in others))
    if rival is None or (gain := confirm(objective, rival.candidate, searched, held_out)).doubt:
        return
    if proposed is None:
        yield f"{gain.candidate}, which is in the project already, is clearly better than {objective.present}."
    elif gain.after.expected_cost <= objective.cost(held_out, proposed.answer(held_out)):
        yield f"{gain.candidate}, which is in the project already, does as well as the proposal."


def _as_graded(judge: str, cases: Cases) -> Answers:
    return cases.answers[judge]
