"""`requal sql`, `export` and `schema`."""

from itertools import islice
from pathlib import Path
from typing import Any, Literal

import click

import requal
from requal.cli import options
from requal.wording import counted

SHOWN_ROWS = 200
SHOWN_CHARACTERS = 200

acceptance = click.option("--acceptance", is_flag=True, help="Include the sealed acceptance split.")


@click.command()
@click.argument("query")
@options.project
@acceptance
@options.as_json
def sql(query: str, project: Path, acceptance: bool, as_json: bool) -> None:
    """Run a read-only DuckDB query over the project's views.

    \b
    requal sql "show tables"
    requal sql "select judge, value, upper from metrics where measure = 'false_pass' and slice = 'all items'"
    """
    from requal.cli.printing import print_table, say
    from requal.commands.query import answered
    from requal.commands.views.cells import column_names, plain_rows

    with answered(query, project, acceptance=acceptance) as result:
        columns = column_names(result)
        rows = list(islice(plain_rows(result), None if as_json else SHOWN_ROWS + 1))
    if as_json:
        records = [dict(zip(columns, row, strict=True)) for row in rows]
        options.print_json({"schema": 1, "columns": columns, "rows": records})
        return
    print_table(columns, ([_shown(value) for value in row] for row in rows[:SHOWN_ROWS]))
    if len(rows) > SHOWN_ROWS:
        say(f'These are the first {SHOWN_ROWS} rows. --json prints them all, and "requal export" writes a file.')


@click.command()
@click.argument("views", nargs=-1, metavar="[VIEW]...")
@options.project
@click.option("--out", type=click.Path(path_type=Path), help="A folder, or a file for one view. Default: exports/.")
@click.option(
    "--format", type=click.Choice(["csv", "xlsx", "parquet"]), help="The format. Default: the file's extension, or csv."
)
@acceptance
@click.option("--force", is_flag=True, help="Replace files that exist.")
@options.as_json
def export(project: Path, as_json: bool, **choices: Any) -> None:
    """Write the project's tables as CSV, xlsx or Parquet.

    Without a VIEW, it writes all but the histories.

    \b
    requal export --format parquet
    requal export labels --out labels.xlsx
    """
    from requal.cli.printing import print_lines

    done = requal.export(project, **choices)
    print_lines(done, (f"{file.path}: {counted(file.rows, 'row')}" for file in done.files), as_json=as_json)


@click.command()
@click.argument("kind", type=click.Choice(["config", "rubric"]), default="config")
@options.as_json
def schema(kind: Literal["config", "rubric"], as_json: bool) -> None:
    """Print the JSON Schema of requal.yaml or of a rubric, for editors.

    \b
    requal schema config > .schemas/config.json
    """
    options.print_json(requal.schema(kind))


def _shown(value: Any) -> str:
    from requal.commands.views.cells import flat
    from requal.report.cells import clipped

    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else clipped(str(flat(value)), SHOWN_CHARACTERS)
