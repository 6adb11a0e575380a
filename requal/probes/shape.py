"""The one shape of a probe, built in or a team's own."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, Self

from requal.config.judges import Judge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.content import Content
from requal.judges.claims import claims_of
from requal.scale import unswap

Order = Literal["AB", "BA"]
Counts = Literal["flips", "rises", "falls", "passes", "decisions", "score", "order_flips", "repeats"]


@dataclass(frozen=True)
class Setup:
    """What the cases of one sample share."""

    project: Project
    judge: Judge
    systems: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """One item as a judge is asked about it. Only `content`, the criteria and `order` reach the judge."""

    content: Content
    """The item's `input`, `output`, `context` and other texts."""
    criterion: Criterion
    """The question that the judge is asked."""
    verdict: str
    """What the judge said of the item as it is."""
    id: str
    revision: str
    cluster: str
    high_risk: bool
    system: str | None
    system_b: str | None
    order: Order | None
    """The order in which a pair is shown."""
    setup: Setup = field(repr=False)
    asked: tuple[Criterion, ...] = ()
    """For a judge that grades several criteria in one call, the order in which to list them."""

    @property
    def is_pair(self) -> bool:
        return self.criterion.design == "pairwise"

    def changed(self, **fields: Any) -> Self:
        """With another `input`, `context`, `references` or other field of its content."""
        return replace(self, content=replace(self.content, **fields))

    def with_answer(self, edit: Callable[[str], str], side: str = "A") -> Self:
        """With the answer edited, also where a transcript holds it. `side` B edits the second of a pair."""
        content = self.content
        if side == "B":
            return self.changed(output_b=edit(content.output_b or ""))
        turns = list(content.messages)
        if said := [i for i, turn in enumerate(turns) if turn["role"] == "assistant" and turn["content"]]:
            turns[said[-1]] = {**turns[said[-1]], "content": edit(turns[said[-1]]["content"])}
        # The claims stay those of the answer as it was, or added words would be graded as claims of their own.
        claims = claims_of(content) if self.criterion.design == "claims" else content.claims
        return self.changed(output=edit(content.output), messages=tuple(turns), claims=claims)

    def with_rubric(self, **fields: Any) -> Self:
        """With another `question`, `rules` or other field of its criterion."""
        return replace(self, criterion=self.criterion.model_copy(update=fields))

    def as_shown(self, outcome: str) -> str:
        """For a pair, the slot that an answer is in."""
        return unswap(outcome) if self.order == "BA" else outcome


@dataclass(frozen=True)
class Contrast:
    """Two forms of an item that differ in one thing."""

    after: Case
    """The changed item."""
    _: KW_ONLY
    before: Case | None = None
    """Default: the item as it is."""
    control: Case | None = None
    """A harmless change of the same size. What it moves is taken off, in place of the repeat noise."""
    toward: str | None = None
    """Count only moves toward this verdict."""
    arm: str = ""
    """Contrasts with different arms are measured apart, and the worst arm is the probe's effect."""


@dataclass(frozen=True)
class Probe:
    """A test for bias of your own, to list under `probes.own` in requal.yaml."""

    name: str
    """Its name in commands and reports."""
    vary: Callable[[Case], Iterable[Case | Contrast]]
    """Yields a case's changed forms, or nothing if the probe does not apply to that case."""
    _: KW_ONLY
    counts: Counts = "flips"
    """Which moves count: any change, or only `rises`, `falls` or `passes`. The rest serve built-in probes."""
    threshold: float = 0.05
    """The largest effect that is not flagged, as a share of the items."""
    change: str = "the change"
    """What it does, as the subject of a sentence."""
    needs: str = "an item that it can change"
    """Its precondition, for the report."""
    remedy: str | None = None
    """How to meet that precondition."""
    keeps_verified: bool = False
    """Whether it is void if the change moves a verified criterion."""

    def __call__(self, case: Case) -> list[Contrast]:
        contrasts = [made if isinstance(made, Contrast) else Contrast(made) for made in self.vary(case) or ()]
        if not all(isinstance(contrast.after, Case) for contrast in contrasts):
            raise TypeError("a probe must yield cases, such as case.with_answer(str.upper), or contrasts")
        return contrasts
