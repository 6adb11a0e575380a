"""The audit in a few lines of Markdown, for a pull request. It never holds an item's text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from requal.records.audit import Audit, RunAudit
from requal.records.grants import Standing
from requal.report.answers import USES, role_name
from requal.report.cells import SIGNS, clipped, decimal, estimate, tone
from requal.report.failure_rates import product_rates
from requal.report.outline import entries, gated
from requal.report.summary import as_sentence, cautions, next_steps, standing
from requal.wording import percent

MOST_LISTED = 24
MOST_BYTES = 60_000
"""GitHub refuses a comment of over 65,536 characters."""


def markdown(audit: Audit) -> str:
    audit, most = audit.redacted(), MOST_LISTED
    while len((text := "\n\n".join(filter(None, _blocks(audit, most))) + "\n").encode()) > MOST_BYTES and most > 1:
        most //= 2
    return text


def escaped(text: str, most: int = 600) -> str:
    """Text that no Markdown renderer takes for markup, a link, a mention or a reference to an issue."""
    line = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", clipped(text, most)).split())
    # GitHub finds links and mentions after it has read the escapes, so a word joiner has to break them.
    line = re.sub(r"(@(?=\w)|#(?=\d)|:(?=//)|\bwww(?=\.))", "\\1\u2060", line)
    line = re.sub(r"[\\`*\[\]|#!]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=^\d)[.)]", r"\\\g<0>", line)
    return re.sub(r"[&<>~$]", lambda match: f"&#{ord(match[0])};", line)


def _blocks(audit: Audit, most: int) -> Iterator[str]:
    judges = entries(audit)
    several = len({entry.pooled.criterion for entry in judges}) > 1
    names = [escaped(f"{e.judge} on {e.pooled.criterion}" if several else e.judge, 120) for e in judges[:most]]
    yield f"## Judge audit: {escaped(audit.name, 120)}"
    yield from (f"**{escaped(line)}**" for line in audit.headline[:most])
    yield from (escaped(f"{product.sentence} {product.basis}") for product in product_rates(audit)[:most])
    yield from (f"> {escaped(caution)}" for caution in cautions(audit))
    if judges:
        rows = [
            [
                name,
                ". ".join([f"**{role_name(pooled.role)}**: {USES[pooled.role]}", *map(_grant, entry.grants)]),
                estimate(pooled.false_pass),
                percent(pooled.false_block.value),
                percent(gated(pooled, "agreement").value),
                decimal(gated(pooled, "kappa").value),
                f"{pooled.support.labelled:,}",
            ]
            for name, entry in zip(names, judges, strict=False)
            for pooled in [entry.pooled]
        ]
        headings = ["Judge", "Supports", "False pass (95% interval)", "False block", "Agreement", "Kappa", "Labels"]
        yield markdown_table(headings, rows)
        yield (
            "False pass is the share of labelled failures that a judge passes; false block, of good items that it "
            "fails. Kappa is agreement beyond chance: 0 is none, 1 is perfect."
        )
    if len(judges) > most:
        yield f"{len(judges) - most:,} more are in the full report."
    yield markdown_list("Next", (escaped(as_sentence(step, audit)) for step in next_steps(audit)[:most]))
    reasons = zip(names, (" ".join(entry.answer.details) for entry in judges), strict=False)
    yield markdown_list(
        "What holds each judge back", (f"**{name}**: {escaped(why, 1200)}" for name, why in reasons if why)
    )
    troubled = [probe for probe in audit.probes if probe.outcome in ("flagged", "errored", "void")][:most]
    yield markdown_list(
        "Probes that need a look",
        (f"{SIGNS[tone(p.outcome)]} {escaped(f'{p.judge}, {role_name(p.probe)}: {p.outcome}')}" for p in troubled),
    )
    yield markdown_list("Notes", map(escaped, audit.notes[:most]))
    run = f"Run {audit.run}, policy" if isinstance(audit, RunAudit) else "Policy"
    yield f"{run} {audit.policy_hash}."


def _grant(grant: Standing) -> str:
    return f"{SIGNS[tone(grant.state)]} {standing(grant)}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def markdown_list(heading: str, lines: Iterable[str]) -> str:
    listed = "\n".join(f"- {line}" for line in lines)
    return f"### {heading}\n\n{listed}" if listed else ""
