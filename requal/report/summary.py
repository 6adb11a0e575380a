"""What the terminal, the page, the Markdown and the notebook all open with, beside the headline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from requal.records.audit import Audit, JudgeSummary, Remark, RunAudit
from requal.records.grants import Standing
from requal.report.answers import UNPROVEN, USES, role_name
from requal.report.cells import estimate
from requal.report.choosing import price_line
from requal.report.failure_rates import product_rates
from requal.wording import capitalised, counted

GRANTS_NOTHING = "A comparison grants nothing, and cannot know who made the labels."
OBSTACLES = {
    "stopped": "its grant has ended",
    "gate": "the gate refuses it",
    "approval": "waits for approval",
    "common_error": "gives no verdicts",
    "labellers": "labellers disagree",
    "graded": "grading is unfinished",
    "probes": "cannot be asked again",
    "steadiness": "unsteady verdicts",
    "ranking": "ranking of systems",
    "label_kind": "labels are a model's",
    "blind": "labels are not blind",
    "other_order": "errs in the other order",
    "design": "grades only pairs",
    "false_block": "fails good items",
    "false_pass": "passes failures",
    "errors": "unreadable verdicts",
    **dict.fromkeys(("labels", "look"), "too few labels"),
    **dict.fromkeys(("agreement", "kappa"), "low agreement"),
    **dict.fromkeys(("coverage", "failures_decided"), "decides too few"),
    **dict.fromkeys(("slices", "every_slice"), "a weak slice"),
    **dict.fromkeys(("doubtful", "unresolved", "exclusions"), "unsettled labels"),
    **dict.fromkeys(("selection", "former_items", "copies", "never_shown"), "uneven labels"),
}
"""A remark's topic in a few words, for a table."""
_MEASURED = ("false_pass", "false_block", "agreement", "kappa", "coverage", "every_slice")


@dataclass(frozen=True)
class CriterionRow:
    """One line of the table that stands in for a headline for each criterion."""

    criterion: str
    judge: str
    use: str
    failure_rate: str
    obstacle: str
    link: str | None = None

    @property
    def cells(self) -> list[str]:
        return [self.criterion, self.judge, self.use, self.failure_rate, self.obstacle]


def use_heading(audit: Audit) -> str:
    """An audit that an older requal saved has not asked the gate, and so cannot say what may be used."""
    return "May be used today for" if isinstance(audit, RunAudit) and audit.as_of else "Figures support"


def criterion_headings(audit: Audit) -> list[str]:
    return ["Criterion", "Judge", use_heading(audit), "Product fails (95%)", "Held back by"]


def criterion_rows(audit: Audit) -> list[CriterionRow]:
    """Empty for an audit of one criterion, or with no labels at all."""
    if len(audit.criteria) < 2 or not (best := audit.best):
        return []
    rates = {product.pooled.criterion: estimate(product.pooled.failure_rate) for product in product_rates(audit)}
    return [_criterion_row(name, best.get(name), rates.get(name, "n/a")) for name in audit.criteria]


def _criterion_row(criterion: str, best: JudgeSummary | None, rate: str) -> CriterionRow:
    if best is None:
        return CriterionRow(criterion, "none", "nothing", rate, "no labels yet")
    judge, use = ("none", "nothing") if best.fit_for == "exploration" else (best.judge, USES[best.fit_for])
    for remark in best.remarks:
        if remark.leading and (obstacle := _obstacle(remark)):
            return CriterionRow(criterion, judge, use, rate, obstacle, remark.link)
    return CriterionRow(criterion, judge, use, rate, "")


def _obstacle(remark: Remark) -> str | None:
    if remark.topic.endswith("_probe"):
        return f"the {role_name(remark.topic.removesuffix('_probe'))} test"
    is_open = remark.topic in _MEASURED and remark.text.startswith(UNPROVEN)
    return "too few labels to tell" if is_open else OBSTACLES.get(remark.topic)


def use_of(answer: JudgeSummary) -> str:
    """What a judge may be used for, with the name of that role."""
    if answer.is_stopped and answer.fit_for == "exploration":
        return "nothing"
    return f"{USES[answer.fit_for]} ({role_name(answer.fit_for)})"


def asides(audit: Audit) -> Iterator[str]:
    """What qualifies the headline, and a reader must not miss however little they read."""
    if isinstance(audit, RunAudit):
        yield from _terms_of_use(audit)
    yield from _pass_marks(audit)
    for choice in audit.choices:
        on = f"{choice.criterion}: " if len(audit.criteria) > 1 else ""
        prices = [price_line(best) for best in choice.cheapest[-1:] if choice.comparisons]
        yield from (on + line for line in (choice.caution, *prices) if line)
    if not isinstance(audit, RunAudit):
        yield GRANTS_NOTHING
    elif audit.status == "incomplete":
        yield "This run did not finish, so some evidence is missing."


def _pass_marks(audit: Audit) -> Iterator[str]:
    marks: dict[int, dict[str, None]] = {}
    for result in audit.results:
        if result.pass_at is not None:
            marks.setdefault(result.pass_at, {})[result.criterion] = None
    for mark, criteria in marks.items():
        on = f" on {', '.join(criteria)}" if len(criteria) < len(audit.criteria) else ""
        yield f"Ratings of {mark} or more count as a pass{on}."
    if audit.pass_mark_assumed:
        yield "That mark was assumed: set another with --pass-at."


def size(audit: Audit) -> str:
    """How much was audited."""
    if audit.results and all(result.design == "pairwise" for result in audit.results):
        return counted(audit.pairs or audit.rows, "pair")
    return counted(audit.rows, "item" if isinstance(audit, RunAudit) else "row")


def first_expiry(audit: RunAudit) -> datetime | None:
    """From then on, a saved page says more than the gate would."""
    return min((row.expires for row in audit.authority if row.expires and not row.slice), default=None)


def _terms_of_use(audit: RunAudit) -> Iterator[str]:
    rows = [audit.authority_of(best) for best in audit.best.values() if best.usable_for not in (None, "exploration")]
    if ends := [row.expires for row in rows if row.expires]:
        flag = ' "requal gate" refuses it without --allow-synthetic.' * any(row.synthetic for row in rows)
        whose = f"The grant of {rows[0].judge}" if len(rows) == 1 else "The first grant"
        yield f"{whose} expires on {min(ends):%Y-%m-%d}.{flag}"
    elif audit.synthetic:
        yield "The data is synthetic, so it says nothing of real traffic."


def leading_remarks(audit: Audit, answer: JudgeSummary) -> list[Remark]:
    """Those for the first screen. The best judge's user must also know where it is not proven."""
    is_best = answer is audit.best[answer.criterion]
    wanted = (r for r in answer.remarks if r.leading or (is_best and r.topic == "unproven_slices"))
    return [remark for remark in wanted if is_best or remark.topic != "forecast"]


def remedies(remarks: Sequence[Remark]) -> list[str]:
    return list(dict.fromkeys(remark.remedy for remark in remarks if remark.remedy))


def standing(grant: Standing) -> str:
    """Figures can support a role whose grant is suspended, so this is shown wherever the role is."""
    until = f" until {grant.expires:%Y-%m-%d}" if grant.state == "live" and grant.expires else ""
    return f"{role_name(grant.role)} {'granted' if grant.state == 'live' else role_name(grant.state)}{until}"


def as_sentence(step: str, audit: Audit) -> str:
    """Steps are written to follow "Next:". A judge's name keeps its case."""
    return step if any(step.startswith(f"{result.judge} ") for result in audit.results) else capitalised(step)
