"""The report as one HTML file that loads nothing, and its opening as a fragment for notebooks."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from requal.config.policy import ROLES
from requal.files import write_text
from requal.pages import content_policy
from requal.records.audit import Audit, RunAudit
from requal.report import cells, limit_marks, links, outline, plots, probe_notes, summary, terms
from requal.report.answers import USES, items_link, role_name, with_remedies
from requal.report.choosing import price_line
from requal.report.compiled import compiled_templates
from requal.report.failure_rates import product_rates
from requal.report.listing import Listing
from requal.report.outline import Outline, Room
from requal.wording import counted, percent, slice_name

MOST_BYTES = 4_000_000
NOTEBOOK_ROOM = Room(judges=24, rows=10)


def write_page(audit: Audit, path: Path) -> Path:
    return write_text(path, page(audit))


def page(audit: Audit) -> str:
    """Long texts or wide scales can fill any room, so it is halved until the page fits."""
    style, script = (_asset(name) for name in ("report.css", "report.js"))
    assets = {"style": Markup(style), "script": Markup(script), "policy": content_policy(style, script)}
    room = Room()
    while len((text := _render("report.html", audit, room, **assets)).encode()) > MOST_BYTES and room != room.halved():
        room = room.halved()
    return text


def fragment(audit: Audit) -> str:
    return _render("notebook.html", audit, NOTEBOOK_ROOM)


def _render(template: str, audit: Audit, room: Room, **values: object) -> str:
    environment, run = _environment(room.characters), audit if isinstance(audit, RunAudit) else None
    values |= {"page": Outline(audit, room), "products": product_rates(audit)[: room.judges]}
    return environment.get_template(template).render(audit=audit, run=run, **values)


def _asset(name: str) -> str:
    return files("requal.report").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _environment(characters: int) -> Environment:
    """Whatever a template prints is escaped, and cut to `characters`."""
    environment = Environment(
        loader=PackageLoader("requal.report"),
        bytecode_cache=compiled_templates(characters),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: cells.clipped(value, characters) if type(value) is str else value,
    )
    environment.filters |= {
        "amount": cells.amount,
        "count": "{:,}".format,
        "counted": counted,
        "link": links.Link,
        "name": cells.name,
        "percent": percent,
        "price_line": price_line,
        "slice_name": slice_name,
        "standing": summary.standing,
        "step": _step,
        "with_remedies": with_remedies,
        "words": role_name,
    }
    environment.globals |= {"ROLES": ROLES, "USES": USES, "items_link": items_link, "percent": percent}
    environment.globals |= {"cells": cells, "outline": outline, "plots": plots, "summary": summary, "terms": terms}
    environment.globals |= {"links": links, "Listing": Listing, "limit_marks": limit_marks, "probe_notes": probe_notes}
    return environment


def _step(step: str) -> Markup:
    """A sentence with its quoted commands set as code."""
    parts = re.split(r'"(requal [^"]*)"', cells.clipped(step, 900))
    return Markup().join(_command(part) if i % 2 else part for i, part in enumerate(parts))


def _command(text: str) -> Markup:
    """Each word is kept whole, or a line would break between the dashes of an option."""
    words = (Markup("<span>{}</span>").format(word) for word in text.split(" "))
    return Markup("<code>{}</code>").format(Markup(" ").join(words))
