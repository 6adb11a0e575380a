"""docs/store.md lists all that is written under store/, and nothing else."""

import ast
import re
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path

from requal.judges.calls.backlog import NOTHING, Backlog
from requal.store.tables import FACTS
from support.manual import ROOT, read
from support.projects import command, make_project

LISTED = re.findall(
    r"^\| `(\S+)` \|", read("docs/store.md").partition("| Under `store/` |")[2].partition("\n\n")[0], re.M
)
STORE_FOLDER = re.compile(r"(.*\.)?(store_path|store_root|_?store\.root)")


def entries(name):
    """The entries of the list that cover this path."""
    name = re.sub(rf"^({'|'.join(FACTS)})(?=/)", "TABLE", name)
    return {entry for entry in LISTED if fnmatch(name, entry + "*" * entry.endswith("/"))}


def names_in_code():
    """What the code joins to the store's folder, with * for whatever it works out as it runs."""
    for path in (ROOT / "requal").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
                folder = ast.unparse(node.left)
                if STORE_FOLDER.fullmatch(folder) or (path.name == "store.py" and folder in ("root", "self.root")):
                    yield spelled(node.right, path)


def spelled(node, path):
    match node:
        case ast.Constant(text):
            return text
        case ast.JoinedStr(pieces):
            return "".join(spelled(piece, path) for piece in pieces)
        case ast.Name(name) if name.isupper():
            return getattr(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)), name)
    return "*"


def test_every_name_that_the_code_gives_in_the_store_is_listed():
    names = set(names_in_code()) - {"*", *FACTS}
    listed = {Path(entry).parts[0] for entry in LISTED}
    assert [name for name in names if not any(fnmatch(entry, name) for entry in listed)] == []
    # A table's folder and a backlog are named elsewhere. The next test writes both.
    unnamed = {entry for entry in listed if not any(fnmatch(entry, name) for name in names)}
    assert unnamed == {"TABLE", "calls.sqlite.*.backlog"}


def test_every_file_that_a_run_leaves_is_listed(tmp_path):
    store = make_project(tmp_path, probes={"automatic": False}).joinpath("store")
    assert command("run", "--project", tmp_path).exit_code == 0
    killed = Backlog(store / "calls.sqlite")
    killed.spend("2026-01-01", NOTHING)
    killed.close(committed=False)
    files = [path for path in store.rglob("[!.]*") if path.is_file()]
    covering = {name: entries(name) for name in (path.relative_to(store).as_posix() for path in files)}
    assert [name for name, covered in covering.items() if not covered] == []
    nested = {entry for entry in LISTED if entry.startswith(("TABLE", "runs", "calls"))}
    assert nested <= set().union(*covering.values())
