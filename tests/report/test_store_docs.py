"""The column tables in docs/store.md are made from the declarations. Run this file as a script to renew them."""

from pathlib import Path

from requal.commands.views.catalogue import VIEWS
from requal.store.tables import FACTS

PAGE = Path(__file__).parents[2] / "docs" / "store.md"
MARK = "<!-- What follows is generated: python tests/report/test_store_docs.py -->\n"


def columns(table):
    rows = (f"| `{name}` | {kind} | {meaning} |\n" for name, (kind, meaning) in table.columns.items())
    return "| Column | Type | Meaning |\n|---|---|---|\n" + "".join(rows)


def described(table, earlier):
    """A table that holds all of an earlier one's columns lists only what it adds."""
    text = f"\n### {table.name}\n\nOne row per {table.grain}.\n\n"
    for title, other in earlier.items():
        if other.columns.items() <= table.columns.items():
            added = ", ".join(f"`{name}`" for name in table.columns if name not in other.columns)
            return f"{text}The columns of the {title}{f', and {added}' if added else ''}.\n"
    return text + columns(table)


def current():
    text = PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n## Columns of the fact tables\n"
    text += "".join(described(table, {}) for table in FACTS.values()) + "\n## Columns of the views\n"
    earlier = {f"`{name}` table": table for name, table in FACTS.items()}
    for name, view in VIEWS.items():
        text += described(view, earlier)
        earlier[f"`{name}` view"] = view
    return text


def test_the_column_tables_are_current():
    assert PAGE.read_text(encoding="utf-8") == current(), "Run: python tests/report/test_store_docs.py"


if __name__ == "__main__":
    PAGE.write_text(current(), encoding="utf-8")
