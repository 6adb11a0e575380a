"""The audit in a few lines of Markdown, for a pull request. It never holds an item's text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from requal.records.audit import Audit, RunAudit
from requal.records.grants import Standing
from requal.report.cells import SIGNS, clipped, decimal, estimate, tone
from requal.report.failure_rates import product_rates
from requal.report.outline import JudgeOutline, entries, gated
from requal.report.summary import as_sentence, asides, criterion_headings, criterion_rows, standing, use_heading, use_of
from requal.wording import percent

ERROR_HEADINGS = ("Failures passed (95% interval)", "Good items failed")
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
    yield from (f"> {escaped(aside)}" for aside in islice(asides(audit), most))
    if rows := criterion_rows(audit)[:most]:
        yield markdown_table(criterion_headings(audit), ([escaped(cell, 120) for cell in row.cells] for row in rows))
    else:
        yield from (escaped(f"{product.sentence} {product.basis}") for product in product_rates(audit))
    yield markdown_list("Next", (escaped(as_sentence(step, audit)) for step in audit.next_steps[:most]))
    if judges:
        pairs = all(entry.pooled.design == "pairwise" for entry in judges)
        headings = ["Judge", use_heading(audit), *(() if pairs else ERROR_HEADINGS), "Agreement", "Kappa", "Labels"]
        yield "### Judges"
        yield markdown_table(headings, ([n, *_cells(e, pairs=pairs)] for n, e in zip(names, judges, strict=False)))
        yield "Kappa is agreement with the labels beyond chance: 0 is none, 1 is perfect."
    if len(judges) > most:
        yield f"{len(judges) - most:,} more are in the full report."
    reasons = zip(names, (" ".join(entry.answer.details) for entry in judges), strict=False)
    yield markdown_list(
        "What holds each judge back", (f"**{name}**: {escaped(why, 1200)}" for name, why in reasons if why)
    )
    yield markdown_list("Notes", map(escaped, audit.notes[:most]))
    if isinstance(audit, RunAudit):
        yield f"Run {audit.run}, policy {audit.policy_hash}. The grants are as of {audit.as_of or audit.time}."
    else:
        yield f"Policy {audit.policy_hash}."


def _cells(entry: JudgeOutline, *, pairs: bool) -> list[str]:
    pooled = entry.pooled
    return [
        ". ".join([f"**{use_of(entry.answer)}**", *map(_grant, entry.grants)]),
        *(() if pairs else (estimate(pooled.false_pass), percent(pooled.false_block.value))),
        percent(gated(pooled, "agreement").value),
        decimal(gated(pooled, "kappa").value),
        f"{pooled.support.labelled:,}",
    ]


def _grant(grant: Standing) -> str:
    return f"{SIGNS[tone(grant.state)]} {standing(grant)}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def markdown_list(heading: str, lines: Iterable[str]) -> str:
    listed = "\n".join(f"- {line}" for line in lines)
    return f"### {heading}\n\n{listed}" if listed else ""
