"""What must hold for a probe's number to mean anything."""

from collections.abc import Sequence

from requal.config.rubric import Criterion
from requal.judges.packet import Packet
from requal.judges.pump import on_loop
from requal.judges.user_code import prints_to_stderr
from requal.judges.verified import load_check, verify
from requal.probes.bench import Bench, job_for
from requal.probes.shape import Case, Contrast

CaseContrasts = Sequence[tuple[Case, Contrast]]


def reaches_judge(bench: Bench, pairs: CaseContrasts) -> bool:
    """Whether any request differs. A team's own prompt may never show the part that was changed."""
    if bench.criterion.verify:
        return True

    def requests(form: Case) -> object:
        return bench.grading.engine.requests(bench.judge.name, job_for(form, ""))

    return any(requests(contrast.before or case) != requests(contrast.after) for case, contrast in pairs)


def moved_check(bench: Bench, pairs: CaseContrasts) -> Criterion | None:
    """Another criterion whose program answers differently after the change, which was then not harmless."""
    checked = [c for c in bench.project.criteria.values() if c.verify and c.id != bench.criterion.id]
    if not checked:
        return None
    with prints_to_stderr():
        return next((criterion for criterion in checked if _moves(bench, criterion, pairs)), None)


def _moves(bench: Bench, criterion: Criterion, pairs: CaseContrasts) -> bool:
    check = load_check(bench.project, criterion)

    def verdict(form: Case) -> object:
        return on_loop(verify(check, criterion, Packet.of(form.content, criterion, order=form.order)))["verdict"]

    return any(verdict(contrast.before or case) != verdict(contrast.after) for case, contrast in pairs)
