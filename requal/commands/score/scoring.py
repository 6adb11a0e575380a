"""One scoring, from the judge's authority to the exit code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from requal.authority.gate import Gate
from requal.commands.score import sensitivity
from requal.commands.score.asked import ScoreRequest
from requal.commands.score.comparing import SliceSegments, compare_versions, drop_status
from requal.commands.score.grading import count_verdicts, grade_outputs
from requal.commands.score.kept import KeptVerdicts
from requal.commands.score.listing import write_verdicts
from requal.commands.score.outputs import BASELINE, NEW, Outputs, system_is_a_slice
from requal.commands.score.pairing import choose_sides, pair
from requal.commands.score.rates import system_scores
from requal.commands.score.scores import Refused, Scores
from requal.config.project import Project
from requal.errors import InputError, Interrupted
from requal.grading.grading import Grading
from requal.ingest.items import Ingest
from requal.monitoring.served_models import swapped
from requal.records.figures import Slice
from requal.records.grants import Grant, Scope
from requal.slices import enumerate_slices
from requal.store.tables import ACCEPTANCE_USES
from requal.store.workspace import Workspace

EXIT_CODES = {"scored": 0, "passed": 0, "failed": 1, "inconclusive": 3}
UNNAMED = "The provider did not say which model answered, so it could not be checked against the grant."
UNRECORDED = 'The grant does not say which model it was measured on, so that was not checked. "requal run" adds it.'


@dataclass(frozen=True)
class Scoring:
    """It fills in `scores`. `ask` is the gate, on the scope with some changes, and `models` may answer."""

    project: Project
    request: ScoreRequest
    scope: Scope
    scores: Scores
    ask: Callable[..., Gate]
    models: Sequence[str]

    def run(self, items: Ingest) -> None:
        space, request, scope, scores = items.space, self.request, self.scope, self.scores
        with Grading(space, items, only_models=self.models) as grading:
            if request.acceptance and grading.versions[scope.judge, scope.criterion] != scope.judge_version:
                raise Interrupted("another run changed the judge while this one waited.\nScore again.")
            sides = {"system": request.system, "baseline_system": request.baseline_system}
            by_system = choose_sides(space.db, is_apart=request.baseline is not None, **sides)
            slices = self._slices_held(space)
            if request.compares:
                assert isinstance(items, Outputs) and request.file
                scores.pairing = pair(items, request.pair_by, by_system=by_system, file=request.file)
            gates = [(self.ask(slice=part), segments) for part, segments in slices[1:]]
            noted = [gate for gate, _ in gates if self._only_noted(gate)]
            refused = [(gate, segments) for gate, segments in gates if not (gate.granted or self._only_noted(gate))]
            unproven = sorted({segment for _, segments in refused for segment in segments})
            if request.proven_only:
                scores.unproven = [_refusal(gate) for gate, _ in refused]
            if refused and (not request.proven_only or unproven == slices[0][1]):
                return refuse(scores, [gate for gate, _ in refused])
            if others := self._grade(grading, unproven):
                change = swapped(others, self.models)
                reason = f'{change}; pin that model, or give the judge a new "version" and run again'
                gate = self.ask().changed(granted=False, exit_code=1, state="model_changed", reason=reason)
                return refuse(scores, [gate])
        served = set().union(*grading.served_models.values())
        grant = self._grant({}, served)
        if grant:
            scores.false_pass, scores.false_block = grant.false_pass, grant.false_block
        rows = count_verdicts(space, scope, unproven)
        scores.systems = list(system_scores([row for row in rows if row["side"] == NEW], grant, request.min_pass))
        scores.baseline_systems = list(system_scores([row for row in rows if row["side"] == BASELINE], grant, None))
        scores.notes = list(self._notes(noted, synthetic=bool(grant and grant.synthetic)))
        if grant and not scores.exploration and scores.calls.made and bool(served) != bool(self.models):
            scores.notes.append(UNNAMED if self.models else UNRECORDED)
        if request.compares:
            shared = [(part, segments) for part, segments in slices if by_system or "system" not in part]
            compare_versions(space.db, scores, shared, lambda part: grant and (self._grant(part, served) or grant))
            self._question_the_judge(space)
        if request.out:
            write_verdicts(space, request.out, compared=request.compares)
        return self._decide()

    def _slices_held(self, space: Workspace) -> SliceSegments:
        """The slices of the items to score, as a run would name them, each with the numbers of its segments."""
        segments, columns = space.db.rows("scoring/scored_segments"), self.project.slice_columns
        if not segments:
            fix = 'Give it a share under "splits" before the first run, or set "split: acceptance" on a source.'
            raise InputError("the acceptance split has no items.", fix)
        for segment in segments:  # The file may be read like a source that has only some of the slice columns.
            given = dict(zip(space.project.slice_columns, segment["slice_values"], strict=True))
            segment["slice_values"] = [given.get(name) for name in columns]
        return [(part, [one["segment"] for one in members]) for part, members in enumerate_slices(columns, segments)]

    def _only_noted(self, gate: Gate) -> bool:
        """A new system cannot have a grant yet, and testing new systems is what `score` is for."""
        return "system" in gate.slice and gate.state == "out_of_scope" and not system_is_a_slice(self.project)

    def _grade(self, grading: Grading, unproven: list[int]) -> set[str]:
        """Returns the models that answered and should not have."""
        space, scope = grading.space, self.scope
        if self.request.acceptance:  # It is logged first, so that a use which is cut short still counts.
            space.append(ACCEPTANCE_USES, [scope.model_dump(exclude={"slice"}) | {"min_pass": self.request.min_pass}])
            self.scores.acceptance_uses = len(space.store.parts(ACCEPTANCE_USES))
            others = grade_outputs(grading, scope, self.models, unproven, has_files=False)
        else:
            kept = KeptVerdicts(grading, scope, self.models)
            kept.recall(unproven)
            if not (others := grade_outputs(grading, scope, self.models, unproven, has_files=True)):
                kept.keep()
        self.scores.calls = grading.calls
        return others

    def _grant(self, part: Slice, served: set[str]) -> Grant | None:
        """The grant whose measured errors hold for these verdicts."""
        gate = self.ask(slice=part, role="diagnostic" if self.scores.exploration else self.scope.role)
        grant = gate.grant if gate.granted else None
        # Exploration may use any model, but errors measured on one say nothing of another.
        return None if grant and grant.served_models and served - set(grant.served_models) else grant

    def _question_the_judge(self, space: Workspace) -> None:
        """A changed product can fool it in new ways."""
        request, scores, subject = self.request, self.scores, (self.scope.judge_version, self.scope.criterion)
        flagged = sorted({s.probe for s in space.lock.sensitivities if (s.judge_version, s.criterion) == subject})
        scores.warnings = list(sensitivity.warnings(space.db, scores, flagged))
        if "length" not in flagged and (gap := sensitivity.difference_in(space.db, "length")):
            scores.notes.append(f"{gap.capitalize()}. No probe on record has flagged {scores.judge} for length.")
        if not (request.labels or request.packet_size):
            return
        from requal.commands.score.spot_check import SpotChecks  # The packet's forms take a while to import.

        checks = SpotChecks(space, self.project.criteria[self.scope.criterion])
        if request.kind:
            scores.spot_check = checks.read(request.labels, request.kind, request.labels_encoding)
        if request.packet_size:
            scores.packet = [str(path) for path in checks.write(request.packet_size)]
            if not scores.packet:
                scores.notes.append("No packet was written, as every answer is the same in both versions.")

    def _decide(self) -> None:
        scores = self.scores
        if scores.max_drop is not None:
            scores.drop = drop_status(scores, scores.max_drop)
        if statuses := {scores.drop, *(system.min_pass for system in scores.systems)} - {None}:
            scores.status = (
                "failed" if "failed" in statuses else "inconclusive" if "undecided" in statuses else "passed"
            )
        scores.exit_code = EXIT_CODES[scores.status]

    def _notes(self, unproven: list[Gate], *, synthetic: bool) -> Iterator[str]:
        scores = self.scores
        if scores.exploration:
            yield f"This is exploration: {scores.judge} was not asked for a role, so these figures prove nothing."
        elif (scores.min_pass, scores.max_drop) != (None, None) and scores.role != "release_blocking":
            yield f"Only {scores.role} was asked of {scores.judge}. To block a release, add --role release_blocking."
        if synthetic:
            yield "The judge's errors were measured on synthetic data."
        if unproven:
            names = ", ".join(gate.slice["system"] for gate in unproven)
            yield f"{scores.judge} is not proven on the answers of {names} alone, and may err otherwise on them."
        if (uses := scores.acceptance_uses or 0) > 1:
            yield f"The acceptance split has been scored {uses} times. Each use makes it less of a test."


def refuse(scores: Scores, gates: list[Gate]) -> None:
    scores.status, scores.exit_code = "refused", min(gate.exit_code for gate in gates)
    scores.refused = [_refusal(gate) for gate in gates]


def _refusal(gate: Gate) -> Refused:
    return Refused(slice=gate.slice, state=gate.state, reason=gate.reason)
