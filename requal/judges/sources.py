"""The files that make up a judge, found and hashed without running any of them."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from requal.config.judges import Judge, ModelJudge, PythonJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted
from requal.hashing import digest


def module_file(root: Path, module: str) -> Path | None:
    base = root.joinpath(*module.split("."))
    return next((path for path in (base / "__init__.py", base.parent / f"{base.name}.py") if path.is_file()), None)


def code_files(project: Project, function: str) -> list[Path]:
    """The file that holds `module:function`, then every file of the project that it imports."""
    module = function.partition(":")[0]
    first = module_file(project.root, module)
    if first is None:
        cause = f"there is no such file, and {quoted(function)} needs it."
        fix = 'Put the file beside requal.yaml, and name the function as "module:function".'
        raise InputError(cause, fix, file=project.root / f"{module.replace('.', '/')}.py")
    files = [first]
    for path in files:
        for name in (module, *_imports(project.root, path)):
            parts = name.split(".")
            candidates = (module_file(project.root, ".".join(parts[: i + 1])) for i in range(len(parts)))
            files += [file for file in candidates if file and file not in files]
    return files


def imported_packages(root: Path, files: Iterable[Path]) -> set[str]:
    """The first part of each name that these files import."""
    return {name.partition(".")[0] for path in files for name in _imports(root, path)}


def code_digest(project: Project, function: str) -> str:
    # Line endings differ between checkouts of one commit.
    return digest([path.read_bytes().replace(b"\r\n", b"\n").hex() for path in code_files(project, function)])


def functions_of(judge: Judge) -> list[str]:
    if isinstance(judge, PythonJudge):
        return [judge.function]
    if isinstance(judge, ModelJudge) and judge.parser and judge.parser.function:
        return [judge.parser.function]
    return []


def verifiers_of(criteria: Iterable[Criterion]) -> list[str]:
    return [c.verify.function for c in criteria if c.verify and c.verify.function]


def may_import(project: Project, package: str) -> bool:
    """Whether the team's own judges, parsers, verifiers or probes import it, or cannot be read to tell."""
    functions = [function for judge in project.judges.values() for function in functions_of(judge)]
    functions += [*verifiers_of(project.criteria.values()), *project.settings.probes.own]
    try:
        files = {file for name in functions for file in code_files(project, name)}
        return package in imported_packages(project.root, files)
    except (InputError, OSError):  # told when that code is needed
        return True


def template_text(project: Project, judge: ModelJudge) -> str | None:
    if judge.prompt is None:
        return None
    path = project.path(judge.prompt)
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        fix = f'Check "prompt" of the judge {quoted(judge.name)}: it names a template file.'
        raise InputError(f"cannot be read: {error.strerror}.", fix, file=path) from None
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text.", "Save it as UTF-8.", file=path) from None


def _imports(root: Path, path: Path) -> Iterator[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"this is not valid Python: {error.msg}.", "Mend it.", file=path, line=error.lineno) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(root).parts[: -node.level] if node.level else ()
            yield from (".".join(filter(None, (*package, node.module, alias.name))) for alias in node.names)
