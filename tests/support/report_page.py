"""A project with more disagreements than its report lists, and checks on a printed report."""

import io
import random
import re

from pypdf import PdfReader

import requal
from support.projects import make_project, sums

SYSTEMS = [f"meta-llama/Llama-3.1-{size}B-Instruct" for size in (1, 3, 8, 11, 70, 90, 120, 405)]
WORDY = SYSTEMS[-2:]
"""The systems whose good answers `strict` fails."""
ITEMS = 2400


def busy_rows():
    """Verdicts are planted: `sound` errs rarely, `lax` passes 60% of failures, and `strict` blocks good answers."""
    chance = random.Random(0).random
    for n, row in enumerate(sums(ITEMS)):
        system, failed = SYSTEMS[n // 3 % 8], row["label"] == "fail"
        wrong = {
            "sound": chance() < 0.02,
            "lax": failed and chance() < 0.6,
            "strict": chance() < ((0 if failed else 0.7) if system in WORDY else (0.07 if failed else 0.28)),
        }
        verdicts = {judge: "fail" if failed != flipped else "pass" for judge, flipped in wrong.items()}
        texts = {"context": f"Sheet {n} of the ledger.", "reference": f"{3 * n + 1}"}
        yield row | verdicts | texts | {"system": system, "language": "is" if n % 200 == 0 else row["language"]}


def busy_audit(folder):
    judges = [{"name": name, "type": "column", "column": name} for name in ("sound", "lax", "strict")]
    columns = {name: name for name in ("system", "context", "reference")}
    labels = [{"path": "items.csv", "kind": "program", "blind": True, "columns": {"system": "system"}}]
    source = {"columns": columns, "slices": ["language"]}
    return requal.run(make_project(folder, list(busy_rows()), source=source, labels=labels, judges=judges))


def pages_of(pdf):
    """The text of each page, with single spaces between its words."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


OPENINGS = """[...document.querySelectorAll("h2, h3, h4, h5, summary, thead, figcaption, .lead, .key, .before-table")]
    .filter((part) => !part.matches(".findings summary")).map((part) => part.textContent)"""
"""A script for the texts that lead into something, and so must not end a page."""


def assert_printed_whole(pdf, audit, openings):
    """Of the report of `busy_audit`."""
    pages = pages_of(pdf)
    everything = " ".join(pages)
    confusion = everything[everything.index("Items counted by their label") : everything.index("A slice is the")]
    counts = [n for part in audit.results if not part.slice for row in part.confusion.values() for n in row.values()]
    assert max(counts) > 1000
    wrapped = [n for n in counts if not re.search(rf"(?<![\d,]){n:,}(?![\d,])", confusion)]
    assert not wrapped, wrapped

    folded = ("Every requirement", "Review load", "no slice has failed")
    missing = [text for text in folded if text.replace(" ", "") not in everything.replace(" ", "")]
    assert not missing, missing
    grant = next(grant for grant in audit.grants if grant.state == "live" and grant.slice)
    assert everything.count(f"{grant.expires:%Y-%m-%d}") >= len(audit.grants) > 10

    endings = {"".join(text.split()) for text in openings if text.strip()}
    parted = [page[-60:] for page in pages if any(page.replace(" ", "").endswith(end) for end in endings)]
    assert not parted, parted
    charted = [page for page in pages if "on its weakest slices" in page]
    assert sum(page.count("on its weakest slices") for page in charted) == 6
    assert all(page.count("all items") == page.count("on its weakest slices") for page in charted)
