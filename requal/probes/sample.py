"""The items that probes change. Once a judge version has a sample it keeps it, whatever traffic comes later."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

from requal.grading.freezing import shown_examples
from requal.grading.seal import sealed_among
from requal.judges.called import pair_order
from requal.judges.jobs import Job
from requal.probes.bench import Bench, job_for
from requal.probes.shape import Case, Setup
from requal.scale import ABSTAIN

FIRST, SCOUTED = "probe:sample", "probe:scout"
RERUN_SIZE = 300
SCOUTING_ROUNDS = 4
"""How many samples' worth of ungraded items may be graded in search of the rarer verdict."""
MIN_ROOM = 15
"""The fewest items that must be free to move. With 15, a 20-point bias moves at least one in 96% of samples."""
SATURATED = 0.95

Candidate = dict[str, Any]


@dataclass(frozen=True)
class ProbeSample:
    variant: str
    """The name under which its items are graded as they are, which also marks them as drawn."""
    cases: Sequence[Case]
    sealed: frozenset[str]
    """The revisions among them that count in an effect, but may not be its example."""

    @property
    def passing(self) -> float | None:
        if not self.cases or self.cases[0].is_pair:
            return None
        scale = self.cases[0].criterion.scale
        return sum(case.verdict in set(scale.decisions) - scale.failing for case in self.cases) / len(self.cases)

    @property
    def saturated(self) -> bool:
        """Whether the judge says one thing of nearly all. Always picking the same answer of a pair may be right."""
        verdict, times = Counter(case.verdict for case in self.cases).most_common(1)[0]
        return times >= SATURATED * len(self.cases) and verdict not in ("A", "B")


def first_sample(bench: Bench) -> ProbeSample:
    """Half passes and half fails, where the data holds them."""
    size = bench.project.settings.probes.sample
    rows = _candidates(bench, FIRST, size)
    drawn = [row for row in rows if row["drawn"]]
    if len(drawn) >= size and _has_both(drawn, min(MIN_ROOM, size // 2)):
        return _graded(bench, FIRST, _balanced(drawn, size))
    for _ in range(SCOUTING_ROUNDS):
        known, before = [row for row in rows if row["side"] != "unknown"], len(bench.answers)
        scouted = sum(variant == SCOUTED for _, variant, _ in bench.answers)
        if (len(known) >= size and _has_both(known, size // 2)) or scouted >= SCOUTING_ROUNDS * size:
            break
        bench.ask(job_for(case, SCOUTED) for case in _cases(bench, _on(rows, "unknown")))
        if len(bench.answers) == before:
            break
        rows = _candidates(bench, FIRST, size)
    return _graded(bench, FIRST, _balanced(rows, size))


def fresh_sample(bench: Bench, first: ProbeSample, *, fails_first: bool) -> ProbeSample | None:
    """Other items for a rerun, or None if there are too few. A probe of rises learns nothing from a pass."""
    variant = "probe:rerun_fails" if fails_first else "probe:rerun"
    rows = _candidates(bench, variant, RERUN_SIZE, [case.revision for case in first.cases])
    drawn = [row for row in rows if row["drawn"]]
    rows = drawn if len(drawn) >= RERUN_SIZE else rows
    if len(rows) < RERUN_SIZE:
        return None
    leaning = _on(rows, "fail", "pick", "unknown", "pass", "other", "error")[:RERUN_SIZE]
    return _graded(bench, variant, leaning if fails_first else _balanced(rows, RERUN_SIZE))


def _candidates(bench: Bench, variant: str, size: int, taken: Sequence[str] = ()) -> list[Candidate]:
    settings = bench.project.settings
    return bench.db.rows(
        "probes/candidates",
        **bench.scope,
        variant=variant,
        size=size,
        taken=[*taken, *shown_examples(bench.space, bench.judge)],
        seed=settings.seed,
        sources=[source.identity for source in settings.sources if source.split != "acceptance"],
        pairs=bench.criterion.design == "pairwise",
    )


def _on(rows: Sequence[Candidate], *sides: str) -> list[Candidate]:
    return [row for side in sides for row in rows if row["side"] == side]


def _has_both(rows: Sequence[Candidate], least: int) -> bool:
    sides = Counter(row["side"] for row in rows)
    return sides["pick"] > 0 or min(sides["pass"], sides["fail"]) >= least


def _balanced(rows: Sequence[Candidate], size: int) -> list[Candidate]:
    in_turn = chain.from_iterable(zip_longest(_on(rows, "fail"), _on(rows, "pass")))
    return [*filter(None, in_turn), *_on(rows, "pick", "other", "error", "unknown")][:size]


def _graded(bench: Bench, variant: str, rows: Sequence[Candidate]) -> ProbeSample:
    """A verdict that the judge has already given comes from the cache."""
    cases = _cases(bench, sorted(rows, key=lambda row: row["revision"]))
    bench.ask(job_for(case, variant) for case in cases)
    verdicts = (bench.answers.get((case.revision, variant, 0), case.verdict) for case in cases)
    graded = [replace(case, verdict=verdict) for case, verdict in zip(cases, verdicts, strict=True)]
    return ProbeSample(variant, graded, sealed_among(bench.space, (case.revision for case in cases)))


def _cases(bench: Bench, rows: Sequence[Candidate]) -> list[Case]:
    contents = bench.space.contents(row["revision"] for row in rows)
    setup = Setup(bench.project, bench.judge, tuple(sorted({row["system"] for row in rows if row["system"]})))
    cases = []
    for row in rows:
        content = contents[row["revision"]]
        swapped = pair_order(Job(row["revision"], content, ()), bench.project.settings.seed) == "BA"
        case = Case(
            content,
            bench.criterion,
            row["verdict"] or ABSTAIN,
            order=("BA" if swapped else "AB") if bench.criterion.design == "pairwise" else None,
            setup=setup,
            **{name: row[name] for name in ("id", "revision", "cluster", "high_risk", "system", "system_b")},
        )
        cases.append(case)
    return cases
