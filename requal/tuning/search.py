"""The search, cheapest step first. It sees the labels of one half of the development clusters, and no others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from requal.config.judges import Judge, ModelJudge, PythonJudge
from requal.config.project import Project
from requal.judges.calls.budget import OutOfCalls
from requal.judges.prompts import rubric_text
from requal.judges.sources import code_files, template_text
from requal.records.tuning import Doubt, Searched, SearchKind
from requal.tuning.cases import Cases
from requal.tuning.combinations import combined
from requal.tuning.entries import Entry, copy_of, only
from requal.tuning.objective import Candidate, Scored
from requal.tuning.quotations import Quotations
from requal.tuning.trials import Trials
from requal.tuning.variants import example_changes, vote_changes
from requal.tuning.writer import Writer
from requal.wording import counted

WRITING_TURNS = 4


def takes_examples(project: Project, judge: Judge) -> bool:
    if not isinstance(judge, ModelJudge):
        return False
    from requal.judges.templates import Template  # Jinja takes a while to import.

    text = template_text(project, judge)
    return text is None or "examples" in Template(text, project.path(judge.prompt or "")).names


def takes_guidance(project: Project, judge: Judge) -> bool:
    if isinstance(judge, PythonJudge):
        return any(b"guidance" in file.read_bytes() for file in code_files(project, judge.function))
    return isinstance(judge, ModelJudge)


class Search:
    def __init__(self, trials: Trials, cases: Cases, judge: Judge) -> None:
        """`cases` are the half to search."""
        self._trials, self._cases, self._judge, self._objective = trials, cases, judge, trials.objective
        self._base = copy_of(trials.space, cases.criterion, judge)
        self._finalists: list[Candidate] = []
        self._changes: dict[SearchKind, Entry] = {}
        """Of each kind, the change to the judge that helped most."""
        self.searched: dict[SearchKind, Searched] = {}
        self.dropped: dict[str, Doubt] = {}
        """The changes to the judge that cost less, each with the limit that it breaks."""
        self.ran_out = False
        self.unwritten: str | None = None
        """Why the writer's replies gave no guidance to try."""

    def run(self, members: Sequence[Judge], writer: ModelJudge | None) -> Candidate | None:
        """The one candidate to measure on the other half."""
        judge, sample = self._judge, self._trials.sample
        self._combine(members)
        if isinstance(judge, ModelJudge | PythonJudge) and self._objective.cost(sample, sample.answers[judge.name]):
            self._vary(judge, writer)
        best = self._objective.best(sample if self._changes else self._cases, self._finalists, lenient=True)
        return best.candidate if best else None

    def _combine(self, members: Sequence[Judge]) -> None:
        candidates = list(combined(self._cases, self._objective, members, self._trials.copy_for_thresholds))
        self.searched["combinations"] = Searched(kind="combinations", tried=len(candidates))
        if best := self._objective.best(self._cases, candidates):
            if (config := best.candidate.config)["type"] in ("panel", "cascade"):
                config = config | only(self._trials.space.project, self._cases.criterion)
            self._keep("combinations", replace(best, candidate=replace(best.candidate, config=config)))

    def _vary(self, judge: ModelJudge | PythonJudge, writer: ModelJudge | None) -> None:
        trials = self._trials
        if takes_examples(trials.space.project, judge):
            with self._while_calls_last():
                for change in example_changes(self._objective, trials.sample, self._base, trials.ambiguous):
                    self._try("examples", change)
        with self._while_calls_last():
            for change in vote_changes(trials.sample, judge.votes):
                if not self._try("votes", change):
                    break
        if writer:
            with self._while_calls_last():
                self._write_guidance(judge, Writer(trials, writer))
        if len(self._changes) > 1 and all(each.expected_cost != 0 for each in self.searched.values()):
            with self._while_calls_last():
                self._try("together", dict(item for change in self._changes.values() for item in change.items()))

    @contextmanager
    def _while_calls_last(self) -> Iterator[None]:
        """Calls that are too few for one step may be enough for the next."""
        try:
            yield
        except OutOfCalls:
            self.ran_out = True

    def _try(self, kind: SearchKind, change: Entry, rival: Scored | None = None) -> Scored | None:
        """The changed judge, if it is the best of its kind so far. It is first tried on what its `rival` misses."""
        trials, searched = self._trials, self.searched.get(kind) or Searched(kind=kind)
        candidate = trials.candidate(self._base | change, self._described(change), 1 + len(change))
        usual = trials.sample.answers[self._judge.name]
        mends = trials.mends(candidate, rival.answers if rival else usual)
        searched.tried += 1
        self.searched[kind] = searched
        if not mends:
            return None
        objective, answers = self._objective, candidate.answer(trials.sample)
        scored = objective.best(trials.sample, [candidate], lenient=True)
        is_cheaper = objective.cost(trials.sample, answers) < objective.cost(trials.sample, usual)
        if is_cheaper and not scored and (limit := objective.limits(trials.sample)(answers.outcome)):
            self.dropped[candidate.description] = limit
        if scored is None or (searched.expected_cost is not None and scored.cost >= searched.expected_cost):
            return None
        self._changes[kind] = change
        self._keep(kind, scored)
        return scored

    def _keep(self, kind: SearchKind, scored: Scored) -> None:
        self.searched[kind].best, self.searched[kind].expected_cost = scored.candidate.description, scored.cost
        self._finalists.append(scored.candidate)

    def _write_guidance(self, judge: ModelJudge | PythonJudge, writer: Writer) -> None:
        """Each turn adds rules to the best guidance so far. The judge's own rules always stay."""
        trials, criterion = self._trials, self._cases.criterion
        contents = (job.content for job in trials.jobs(trials.sample))
        quotations = Quotations(
            zip(trials.sample.cluster, contents, strict=True), self._cases.id, rubric_text(criterion)
        )
        searched = self.searched["guidance"] = Searched(kind="guidance")
        standing, best = list(judge.guidance_on(criterion.id)), None
        failed: list[list[str]] = []
        for turn in range(WRITING_TURNS):
            answers = best.answers if best else trials.sample.answers[judge.name]
            useless = list(dict.fromkeys(rule for draft in failed for rule in draft))
            written = [rule for rule in writer.rules(answers, turn, standing, useless) if rule not in standing]
            allowed = quotations.without(written)
            searched.thrown_out += len(written) - len(allowed)
            # One bad rule sinks a draft. So if the writer holds to that draft, its rules are tried one at a time.
            drafts = (allowed, *([rule] for rule in allowed))
            if not (rules := next((each for each in drafts if set(each) not in map(set, failed)), None)):
                continue
            if scored := self._try("guidance", self._with_guidance(judge, standing + rules), best):
                standing, best = standing + rules, scored
                if not scored.cost:
                    return
            else:
                failed.append(rules)
        if not searched.tried:
            self.unwritten = writer.fault or "its replies held no new rule that could be used"

    def _with_guidance(self, judge: ModelJudge | PythonJudge, rules: list[str]) -> Entry:
        project, criterion = self._trials.space.project, self._cases.criterion.id
        graded = self._base.get("criteria") or list(project.criteria)
        if len(graded) == 1:
            return {"guidance": rules}
        return {
            "guidance": {name: list(own) for name in graded if (own := judge.guidance_on(name))} | {criterion: rules}
        }

    def _described(self, change: Entry) -> str:
        return f"{self._judge.name} with {' and '.join(self._told(change))}"

    def _told(self, change: Entry) -> Iterator[str]:
        if "examples" in change:
            yield counted(len(change["examples"]), "example")
        if "votes" in change:
            yield counted(change["votes"], "vote")
        if guidance := change.get("guidance"):
            rules = guidance[self._cases.criterion.id] if isinstance(guidance, dict) else guidance
            yield f"{counted(len(rules), 'rule')} of guidance"
