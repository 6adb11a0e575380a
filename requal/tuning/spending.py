"""The most that a search may spend, told before its first call."""

from collections.abc import Iterator

from requal.config.judges import Judge, ModelJudge, PythonJudge
from requal.grading.grading import Grading
from requal.judges.jobs import Job
from requal.records.tuning import Spending
from requal.tuning.cases import Cases
from requal.tuning.members import owed
from requal.tuning.search import WRITING_TURNS, takes_examples
from requal.tuning.trials import MOST_MISSED, MOST_OTHERS
from requal.tuning.variants import EXAMPLE_SETS, vote_changes
from requal.tuning.writer import ERRORS_SHOWN, RIGHT_SHOWN

_UNUSED_TRIAL = -1
_WRITTEN_TOKENS = 1000


def may_spend(grading: Grading, judge: Judge, cases: Cases, writer: ModelJudge | None, most: int | None) -> Spending:
    """Were every candidate to look good, and no reply cached but those for the present judge."""
    first = owed(grading, judge)
    lots = [
        (first.calls, first.cost),
        *(_trials(grading, judge, cases, writer) if isinstance(judge, PythonJudge | ModelJudge) else ()),
    ]
    left, cost = sum(calls for calls, _ in lots), 0.0
    calls = left = left if most is None else min(left, most)
    if calls and any(size and price is None for size, price in lots):
        return Spending(calls=calls, cost=None)
    for each, size in sorted((((price or 0) / size, size) for size, price in lots if size), reverse=True):
        cost, left = cost + each * min(size, left), max(0, left - size)
    return Spending(calls=calls, cost=cost)


def _trials(
    grading: Grading, judge: PythonJudge | ModelJudge, cases: Cases, writer: ModelJudge | None
) -> Iterator[tuple[int, float | None]]:
    """The calls and their price, for each kind of candidate."""
    space, held_out = grading.space, int(cases.held_out.sum())
    contents, sampled = space.contents(cases.revision), min(len(cases) - held_out, MOST_MISSED + MOST_OTHERS)
    jobs = (Job(revision, contents[revision], (cases.criterion,), trial=_UNUSED_TRIAL) for revision in cases.revision)
    usual = grading.engine.estimate(judge.name, jobs)
    examples = max(map(sum, EXAMPLE_SETS)) if takes_examples(space.project, judge) else 0
    votes = max((change["votes"] for change in vote_changes(cases, judge.votes)), default=judge.votes) / judge.votes

    def lot(items: float, shown: int) -> tuple[int, float | None]:
        share = items / len(cases)
        longer = judge.price.of(usual.input_tokens * shown, 0) - judge.price.call if judge.price else 0
        return round(share * (usual.calls + usual.cached)), None if usual.cost is None else share * (
            usual.cost + longer
        )

    yield lot(sampled * len(EXAMPLE_SETS) * bool(examples), examples)
    yield lot(sampled * (votes - 1), 0)
    yield lot(sampled * votes * bool(examples or writer), examples)  # all that helped, together
    yield lot(held_out * votes, examples)
    if writer:
        yield lot(sampled * WRITING_TURNS, 0)
        read = usual.input_tokens * (ERRORS_SHOWN + RIGHT_SHOWN) // max(usual.calls, 1)
        yield WRITING_TURNS, writer.price.of(read, _WRITTEN_TOKENS) * WRITING_TURNS if writer.price else None
