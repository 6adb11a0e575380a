"""Draw what a query reads, as a Mermaid diagram.

make docs                           rewrites the diagram in docs/architecture.md
python docs/lineage.py disputes     prints the whole lineage of that relation
"""

import re
import sys
from collections.abc import Collection

from requal.store.queries import query_named
from requal.store.tables import FACTS

NOT_FOLLOWED = {
    *("population", "labels", "doubtful", "former_labels"),
    *("table_cases", "table_verdicts", "stressed", "with_former", "copies_once", "never_shown"),
    *("with_excluded", "reweighted"),
}
"""Where the page's diagram stops, so that it stays readable."""


def diagram(relation: str, not_followed: Collection[str] = ()) -> str:
    nodes: dict[str, str] = {}
    edges: list[str] = []
    waiting = [relation]
    while waiting:
        if (name := waiting.pop(0)) in nodes:
            continue
        if name in FACTS:
            nodes[name] = f"{name}[({name})]"
            continue
        query = query_named(name)
        nodes[name] = f"{name}([{name}])" if query.is_input else f"{name}[{query.path}]"
        if name not in not_followed:
            edges += [f"{source} --> {name}" for source in query.reads]
            edges += [f"{source} -.-> {name}" for source in query.fillers]
            waiting += [*query.reads, *query.fillers]
    return "\n".join(["```mermaid", "flowchart TD", *(f"  {line}" for line in (*nodes.values(), *edges)), "```"])


def page(written: str) -> str:
    """The architecture page, with its diagram drawn afresh."""
    return re.sub(r"```mermaid\n.*?```", lambda _: diagram("tally", NOT_FOLLOWED), written, flags=re.DOTALL)


if __name__ == "__main__":
    print(diagram(sys.argv[1] if sys.argv[1:] else "tally"))
