"""Histories of labelling and rerunning, through the real measures, decisions and grants."""

from dataclasses import dataclass, field

import numpy as np

from requal.authority.granting import CheckStatus, Granting
from requal.authority.requirements.grounds import JudgeContext
from requal.authority.roles import Decider
from requal.config.policy import Policy
from requal.measures.rates import error_share, slice_measures
from requal.records.figures import Figures, Support
from requal.scale import Scale
from requal.stats.tally import Tally
from support.monitoring import START

POLICY, SCALE = Policy.default(), Scale.of("pointwise")


@dataclass
class Items:
    """Each item's truth and verdict, in the order in which they get labelled."""

    fails: np.ndarray
    passed: np.ndarray

    @classmethod
    def draw(cls, random, count, *, failures, false_pass, false_block=0.02):
        fails = random.random(count) < failures
        return cls(fails, random.random(count) < np.where(fails, false_pass, 1 - false_block))

    @property
    def missed(self):
        return self.fails & self.passed

    def first(self, count):
        return np.arange(len(self.fails)) < count


def tally(fails, passed, copies=1):
    counts = np.bincount(2 * ~fails + passed, minlength=4)
    cells = np.flatnonzero(counts)
    size = np.full(len(cells), copies)
    rows = {"unit": cells, "label": cells // 2, "verdict": cells % 2, "count": size, "weight": size}
    return Tally.of(rows | {"copies": counts[cells]}, 1)


def figures(items, labelled, *, version="1", doubtful=None, former=None, shown=None, copies=1):
    """Each of the arguments that choose items is a mask."""

    def side(chosen, as_failures=False):
        return error_share(tally((items.fails | as_failures)[chosen], items.passed[chosen], copies), SCALE)

    nothing = items.first(0)
    doubts, sides = nothing if doubtful is None else doubtful, {}
    if doubts.any():
        sides["stressed"] = side(labelled | (doubts & items.passed), doubts)
    if former is not None:
        sides["with_former"] = side(labelled | former)
    if shown is not None and shown.any():
        sides["never_shown"] = side(labelled & ~shown)
    count, failures = copies * int(labelled.sum()), copies * int((labelled & items.fails).sum())
    sets = {"label_set": str(count), "asked_set": str((labelled | doubts).sum())}
    support = Support(items=count, labelled=count, failures=failures, doubtful=doubts.sum(), **sets)
    measures = slice_measures(tally(items.fails[labelled], items.passed[labelled], copies), SCALE)
    names = {"judge": version, "judge_version": version, "criterion": "correct", "design": "pointwise", "slice": {}}
    return Figures(**names, support=support, **measures, **sides)


@dataclass
class Ledger:
    looks: dict = field(default_factory=dict)
    versions: set = field(default_factory=set)

    def grants(self, *measured):
        """Decide as a run would. Whether any of these judges gets monitoring."""
        self.versions |= {part.judge_version for part in measured}
        decider = Decider(POLICY, self.looks)
        contexts = {(part.judge, part.criterion): JudgeContext(tries=len(self.versions)) for part in measured}
        results = decider.decide(measured, contexts)
        self.looks |= {key: look for key, (_, look) in decider.taken.items()}
        granting = Granting(POLICY, START, "run", False)
        return any(granting.change(None, part, "monitoring", CheckStatus(START), revoked=False) for part in results)
