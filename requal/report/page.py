"""The report as one HTML file."""

from pathlib import Path

from jinja2 import Environment, PackageLoader

from requal.files import write_text
from requal.report.audit import Audit
from requal.wording import percent, slice_name


def write_page(audit: Audit, path: Path) -> Path:
    environment = Environment(loader=PackageLoader("requal.report"), autoescape=True)
    environment.filters |= {"percent": percent, "slice_name": slice_name}
    return write_text(path, environment.get_template("report.html").render(audit=audit))
