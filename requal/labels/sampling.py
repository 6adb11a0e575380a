"""Drawing a round of the blind sample."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

import requal.compute as pc
from requal.config.judges import ColumnJudge, Judge
from requal.config.policy import Role
from requal.config.project import Project
from requal.config.sources import Split
from requal.errors import InputError, quoted, suggest
from requal.judges.versions import judge_version
from requal.labels.sizing import (
    ASSUMED_PREVALENCE,
    bound,
    false_pass_limit,
    first_round,
    highest_provable,
    labels_for,
    misses_to_refuse,
)
from requal.records.base import Record
from requal.records.decisions import Result
from requal.records.figures import Slice
from requal.slices import BLANK
from requal.stats.sampling import favour_for, raised_rates, requested_rates, within_reach
from requal.stats.tally import Mask
from requal.store.tables import SAMPLES
from requal.store.workspace import Workspace
from requal.wording import slice_name

SampleRequest = tuple[Slice, int]
"""So many more items from this slice."""
RateOrigin = Literal["given", "labels", "judge", "assumed"]
PROVES_NOTHING = {"can_prove": "exploration"} | dict.fromkeys(
    ("expected_failures", "best_bound", "labels_for_role", "misses_to_refuse")
)


class Round(Record):
    round: int
    split: Split
    population: int
    """The items that could be drawn."""
    added: int
    selected: int
    """In all rounds."""
    strata: int
    lowest_rate: float | None
    expected_failures: int | None
    best_bound: float | None
    """The false-pass bound that a flawless judge would reach on these items, were they independent."""
    can_prove: Role
    asked: int = 0
    extra_high_risk: int = 0
    """Of those added, the high-risk items that came on top of the `asked` ones."""
    extra_spread: int = 0
    """Those that came on top so that no stratum is left out."""
    failure_rate: float | None = None
    """The share of failures that the figures assume. Pairs have none."""
    failure_rate_from: RateOrigin | None = None
    role: Role = "monitoring"
    labels_for_role: int | None = None
    """In all, for a judge with half the false passes that `role` allows."""
    misses_to_refuse: int | None = None
    """A judge that passed so many of the expected failures would be refused `role`."""
    guided_by: list[str] = []
    """In the development split: the judges whose verdicts said where labels would teach most."""
    suspects: int = 0
    """Of those added, the items that one of these judges fails or doubts, or on which they differ."""
    suspects_if_even: int = 0
    """How many an even draw of the same size would hold, on average."""
    screened: dict[str, int] = {}
    """By judge, the items that it graded for this draw."""


def stratifying_judge(project: Project) -> Judge | None:
    if name := project.settings.sampling.stratify_on:
        return project.judge(name)
    return next((judge for judge in project.judges.values() if isinstance(judge, ColumnJudge)), None)


def top_ups(results: Sequence[Result], role: Role) -> list[SampleRequest]:
    """What would settle `role`: more of everything while a pooled figure is open, else more of the open slices.

    A judge that is close to a limit can take any number of labels, so the one that is soonest settled sets the size.
    Criteria that have no judge for the role come first, and judges that look set to fail come last.
    """
    pooled = {(r.judge, r.criterion): r for r in results if not r.slice}
    ruled_out = {subject for subject, r in pooled.items() if r.supports[role] == "not_qualified"}
    served = {r.criterion for r in pooled.values() if r.supports[role] == "qualified"}
    unlikely = {subject for subject, r in pooled.items() if any(p.leaning == "failed" for p in r.requirements(role))}
    tiers: dict[tuple[bool, bool, bool], dict[tuple[tuple[tuple[str, str], ...], str], int]] = {}
    for result in results:
        subject = result.judge, result.criterion
        if (more := result.labels_to_draw(role)) and subject not in ruled_out:
            is_served = not result.slice and result.criterion in served
            needs = tiers.setdefault((subject in unlikely, bool(result.slice), is_served), {})
            key = tuple(result.slice.items()), result.criterion
            needs[key] = min(needs.get(key, more), more)
    sizes: dict[tuple[tuple[str, str], ...], int] = {}
    for (part, _), more in tiers[min(tiers)].items() if tiers else ():
        sizes[part] = max(sizes.get(part, 0), more)
    return [(dict(part), more) for part, more in sizes.items()]


@dataclass
class Frame:
    """The items of one split that a label could be asked for. It needs the labels resolved."""

    space: Workspace
    split: Split
    failure_rate: float | None = None
    """The user's word on the share of failures, in place of an estimate."""

    def __post_init__(self) -> None:
        project, judge = self.space.project, stratifying_judge(self.space.project)
        self._criterion = project.criteria_of(judge)[0] if judge else next(iter(project.criteria.values()))
        self._rows = self.space.db.table(
            "samples/frame",
            seed=project.settings.seed,
            split=self.split,
            judge=judge.name if judge else "",
            version=judge_version(project, judge, self._criterion, self.space.lock) if judge else "",
            criterion=self._criterion.id,
            scored=self._criterion.design != "ordinal",
        )

    def size_for(self, role: Role) -> int:
        project = self.space.project
        return max(labels_for(project.settings.policy, role, self._prevalence(name)[0]) for name in project.criteria)

    def first_size(self) -> int:
        return max(first_round(self._prevalence(name)[0]) for name in self.space.project.criteria)

    def candidates(self, requests: Sequence[SampleRequest]) -> list[str]:
        """The revisions on which a judge must have verdicts to guide this draw."""
        return list(self._rows["revision"].filter(self._reach(requests)).to_pylist())

    def draw(
        self, requests: Sequence[SampleRequest], role: Role | None = None, suspects: Collection[str] = ()
    ) -> Round:
        """The round says what it can prove of `role`, by default the project's. It favours the revisions `suspects`."""
        space, rows, settings = self.space, self._rows, self.space.project.settings
        number = space.db.first("samples/last_round")["round"]
        draws, before = rows["draw"].to_numpy(), rows["rate"].to_numpy()
        strata = rows["stratum"].combine_chunks().dictionary_encode()
        rates, parts, high_risk = before, [], rows["high_risk"].to_numpy().astype(bool)
        suspect = pc.is_in(rows["revision"], pa.array(list(suspects), pa.string())).to_numpy().astype(bool)
        reach = self._reach(requests)
        favour = favour_for(suspect, reach)
        if requests and len(rows):
            parts = [(self._members(part), size) for part, size in requests]
            rates = raised_rates(draws, before, strata.indices.to_numpy(), high_risk, parts, favour)
            drawn = {"round": np.full(len(rows), number + 1), "rate": rates, "selected": draws < rates}
            raised = pa.table({"item": rows["item"], "stratum": rows["stratum"]} | drawn).filter(rates > before)
            number += space.append(SAMPLES, raised) > 0

        selected, (prevalence, origin) = int((draws < rates).sum()), self._prevalence(self._criterion.id)
        failures = None if prevalence is None else round(selected * prevalence)
        extra = (draws < rates) & (draws >= requested_rates(draws, before, parts, favour))
        added, waiting = (draws < rates) & (draws >= before), reach & (draws >= before)
        role = role or settings.sampling.role
        limit = false_pass_limit(settings.policy, role)
        drawn_round = Round(
            round=number,
            split=self.split,
            population=len(rows),
            added=int(added.sum()),
            selected=selected,
            strata=len(strata.dictionary),
            lowest_rate=float(rates[rates > 0].min()) if rates.any() else None,
            expected_failures=failures,
            best_bound=bound(failures) if failures else None,
            can_prove=highest_provable(settings.policy, selected, failures),
            asked=sum(size for _, size in requests),
            extra_high_risk=int((extra & high_risk).sum()),
            extra_spread=int((extra & ~high_risk).sum()),
            failure_rate=prevalence,
            failure_rate_from=origin,
            role=role,
            labels_for_role=self.size_for(role),
            misses_to_refuse=misses_to_refuse(failures, limit) if failures and limit else None,
            suspects=int((added & suspect).sum()),
            suspects_if_even=round(added.sum() * suspect[waiting].mean()) if waiting.any() else 0,
        )
        return drawn_round.model_copy(update=PROVES_NOTHING) if self.split == "development" else drawn_round

    def _reach(self, requests: Sequence[SampleRequest]) -> Mask:
        parts = [(self._members(part), size) for part, size in requests if len(self._rows)]
        return within_reach(self._rows["draw"].to_numpy(), self._rows["rate"].to_numpy(), parts)

    def _members(self, part: Mapping[str, str]) -> Mask:
        columns, inside = self.space.project.slice_columns, np.ones(len(self._rows), dtype=bool)
        for name, value in part.items():
            if name not in (*columns, "system"):
                raise InputError(f"there is no slice {quoted(name)}.", suggest(name, (*columns, "system")))
            values = (
                self._rows["system"]
                if name == "system"
                else pc.list_element(self._rows["slice_values"], columns.index(name))
            )
            inside &= pc.equal(pc.utf8_lower(values.fill_null(BLANK)), value.lower()).to_numpy()
        if not inside.any():
            raise InputError(
                f"no unlabelled item of the {self.split} split is in {slice_name(part)}.", "Check the value."
            )
        return inside

    def _prevalence(self, name: str) -> tuple[float, RateOrigin] | tuple[None, None]:
        """The share of failures: as given, else by the labels so far, else by the stratifying judge, else assumed."""
        scale = self.space.project.criteria[name].scale
        if scale.design == "pairwise":
            return None, None
        if self.failure_rate is not None:
            return self.failure_rate, "given"
        known = self.space.db.first("samples/prevalence", criterion=name, failing=sorted(scale.failing))
        if known["n_labels"] >= 30:
            return float(known["prevalence"]), "labels"
        failed, decided = (
            pc.is_in(self._rows["verdict"], pa.array(sorted(verdicts))).to_numpy().sum()
            for verdicts in (scale.failing, scale.decisions)
        )
        if name == self._criterion.id and failed:
            return float(failed / decided), "judge"
        return ASSUMED_PREVALENCE, "assumed"
