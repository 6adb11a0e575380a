"""The result as Markdown, for a pull request, and as a page, for a person."""

from collections.abc import Iterator
from importlib.resources import files

from requal.commands.score import telling
from requal.commands.score.scores import Scores
from requal.pages import content_policy
from requal.report.markdown import escaped, markdown_list, markdown_table

LISTED_IN_MARKDOWN = 10


class ScoreReport(Scores):
    def to_markdown(self) -> str:
        """It names items and quotes the judge, and holds no input or output."""
        return "\n\n".join(filter(None, _blocks(self))) + "\n"

    def to_html(self) -> str:
        """One page that loads nothing."""
        from jinja2 import Environment, StrictUndefined
        from markupsafe import Markup

        style = files("requal.report").joinpath("templates", "report.css").read_text(encoding="utf-8")
        template = files(__package__).joinpath("scores.html").read_text(encoding="utf-8")
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        assets = {"style": Markup(style), "policy": content_policy(style, "")}
        return environment.from_string(template).render(scores=self, telling=telling, **assets)


def _blocks(scores: Scores) -> Iterator[str]:
    yield f"## Product check: {escaped(scores.criterion, 120)}"
    yield from (f"**{escaped(line)}**" for line in telling.headline(scores))
    yield from (f"> {escaped(warning)}" for warning in scores.warnings)
    if items := scores.broken_items[:LISTED_IN_MARKDOWN]:
        lines = (f"**{escaped(item.id, 80)}**: {escaped(item.reason or item.verdict, 300)}" for item in items)
        yield markdown_list(telling.broken_heading(scores, len(items)), lines)
    for grid in telling.grids(scores):
        yield markdown_table(grid.headings, ([escaped(cell, 120) for cell in row] for row in grid.rows[:50]))
    yield markdown_list("Notes", map(escaped, telling.details(scores)))
