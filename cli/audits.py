"""An audit on the terminal, in one screen: what may be used, how often the product fails, what to do, and why."""

from collections.abc import Iterator
from itertools import islice

from requal.cli.designs import design_lines
from requal.cli.options import print_json
from requal.cli.printing import print_table, say
from requal.records.audit import Audit, JudgeSummary, RunAudit
from requal.records.labels import doubt_lines
from requal.report import summary
from requal.report.answers import LEADING_ERRORS
from requal.report.cells import decimal, span
from requal.report.failure_rates import product_rates
from requal.report.outline import entries, gated
from requal.wording import percent

LATER_STEPS = 3


def print_audit(audit: Audit, *, as_json: bool, details: bool = False, outlooks: bool = False) -> None:
    if as_json:
        print_json(audit.to_dict())
        return
    print_answer(audit, details=details, outlooks=outlooks)
    if isinstance(audit, RunAudit):
        say(f"Calls: {audit.calls.made:,} made, {audit.calls.cached:,} cached. Report: {audit.report}")


def print_answer(audit: Audit, *, details: bool = False, outlooks: bool = False) -> None:
    """Several criteria get a row each, and their judges are left to `details`."""
    several = len(audit.criteria) > 1
    _print_opening(audit)
    if rows := summary.criterion_rows(audit):
        say()
        print_table([heading.lower() for heading in summary.criterion_headings(audit)], (row.cells for row in rows))
    for product in product_rates(audit) if details or not several else ():
        say(f"\n{product.sentence}", "bold")
        for line in (product.basis, *islice(product.breakdowns(), None if details else 1)):
            say(line, indent=2)
    _print_steps(audit, details=details)
    if audit.answers and (details or outlooks or not several):
        say()
        _print_judges(audit, details=details)
        say()
        for answer in audit.answers:
            _print_reasons(audit, answer, details=details, outlooks=outlooks)
    hidden = () if details or not (several or isinstance(audit, RunAudit)) else audit.background
    notes = [note for note in audit.notes if note not in hidden]
    if notes or several or not audit.answers:
        say()
    for note in notes:
        say(note, "dim")
    if audit.answers and not details:
        again = '"requal report --details"' if isinstance(audit, RunAudit) else "--details"
        say(f"For every finding, figure and note, use {again}.", "dim")


def _print_opening(audit: Audit) -> None:
    for line in audit.headline:
        say(line, "bold")
    for error in audit.common_errors[:LEADING_ERRORS]:
        if error.example:
            say(f"One error of {error.judge}: {error.example}")
    for aside in summary.asides(audit):
        if aside != summary.GRANTS_NOTHING:  # A comparison's notes say so, and they are printed.
            say(aside, indent=2)


def _print_steps(audit: Audit, *, details: bool) -> None:
    steps = audit.next_steps if details else audit.next_steps[: 1 + LATER_STEPS]
    for place, step in enumerate(steps):
        say(f"Also: {step}" if place else f"\nNext: {step}", "" if place else "bold")
        if isinstance(audit, RunAudit) and "labels adjudicate" in step and "doubtful" in step:
            for line in doubt_lines(audit.doubtful):
                say(line, indent=2)
    for failure in audit.private_details if isinstance(audit, RunAudit) else ():
        say(f"{failure.judge}: {failure.text}", indent=2)


def _print_judges(audit: Audit, *, details: bool) -> None:
    """A column that would say nothing, or the same of every judge, is left out."""
    judges, several = entries(audit), len(audit.criteria) > 1
    results = [entry.pooled for entry in judges]
    columns = {
        "judge": [f"{r.judge} / {r.criterion}" if several else r.judge for r in results],
        summary.use_heading(audit).lower(): [summary.use_of(entry.answer) for entry in judges],
    }
    if any(result.design != "pairwise" for result in results):
        columns["failures\npassed (95%)"] = [span(result.false_pass) for result in results]
        columns["good items\nfailed"] = [percent(result.false_block.value) for result in results]
    columns["agrees"] = [percent(gated(result, "agreement").value) for result in results]
    if details or len(columns) == 3:
        columns["kappa"] = [decimal(gated(result, "kappa").value) for result in results]
    if details or any((result.coverage.value or 0) < 0.99 for result in results):
        columns["decided"] = [f"{r.coverage.numerator:,}/{r.coverage.denominator:,}" for r in results]
    print_table(list(columns), zip(*columns.values(), strict=True))


def _print_reasons(audit: Audit, answer: JudgeSummary, *, details: bool, outlooks: bool) -> None:
    name = f"{answer.judge} on {answer.criterion}" if len(audit.criteria) > 1 else answer.judge
    figures = list(design_lines(audit, answer, outlooks=outlooks, details=details))
    if details:
        say(f"{name}: by its figures, it {answer.headline}.", "bold")
        for line in (*answer.details, *figures):
            say(line, indent=2)
    elif sentences := [*_brief(audit, answer), *figures]:
        say(f"{name}: {' '.join(sentences)}", hanging=2)


def _brief(audit: Audit, answer: JudgeSummary) -> Iterator[str]:
    """Less what the headline and the steps have said."""
    remarks = [r for r in summary.leading_remarks(audit, answer) if r.topic not in ("stopped", "approval")]
    best = audit.best[answer.criterion]
    yield from (remark.text for remark in remarks)
    if answer.role == "exploration" and best.role != "exploration":  # The better judge is the one to mend.
        return
    steps = " ".join(audit.next_steps[: 1 + LATER_STEPS]).casefold() if answer is best else ""
    yield from (remedy for remedy in summary.remedies(remarks) if remedy.casefold() not in steps)
