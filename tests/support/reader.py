"""A reader who follows a page of the manual. docs/architecture.md describes what a page may hold."""

import io
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
from contextlib import ExitStack, nullcontext, redirect_stdout
from importlib import import_module
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from requal.grading.progress import log as progress
from support import starts
from support.projects import command
from support.shown_output import ELISION, WIDTH, renewed

STEP = re.compile(
    r"^ *<!-- (?P<direction>start|do|file|merge|shows): (?P<subject>[^\n]*?) -->$"
    r"|^(?P<indent> *)```(?P<language>\w*)\n(?P<body>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
STATEMENT = re.compile(r"^>>> (.*)\n", re.MULTILINE)
REDIRECTED = re.compile(r"""((?:"[^"]*"|'[^']*'|[^"'|>])*)(.*)""", re.DOTALL)
EXIT_CODE = "echo $?"


class Reader(ExitStack):
    """`scratch` keeps the projects that pages start from, each made once. `program` is an installed `requal` to use."""

    def __init__(self, scratch, home, program=None):
        super().__init__()
        self.patch = self.enter_context(pytest.MonkeyPatch.context())
        self._scratch, self._home, self._exit_code, self._pending = scratch, home.resolve(), 0, None
        self._program, self._names = program, {}
        self.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        self.patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        self.patch.setattr(progress, "disabled", True)  # Its lines come and go with the speed of the machine.
        self.patch.setattr("requal.commands.label.server.LabelServer.wait", lambda server: None)
        self.patch.setattr("requal.cli.printing.PIPED_WIDTH", WIDTH)

    def follow(self, text):
        """Do all that the page says. Returns the page with today's output in it."""
        self._start("empty")
        return STEP.sub(self._step, text)

    def _step(self, step):
        if step["direction"] == "start":
            self._start(step["subject"])
        elif step["direction"] == "do":
            name, *words = shlex.split(step["subject"])
            starts.ACTS[name](self, *words)
        elif step["direction"]:
            self._pending = step["direction"], Path(step["subject"])
        elif self._pending or step["language"] in ("console", "pycon"):
            body = re.sub(rf"(?m)^{step['indent']}", "", step["body"])
            session = self._console if step["language"] == "console" else self._python
            body = self._file(body) if self._pending else session(body)
            return textwrap.indent(f"```{step['language']}\n{body}```", step["indent"])
        return step[0]

    def _start(self, name):
        made = self._scratch / name
        if not made.exists():
            (making := self._scratch / f"{name}-unfinished").mkdir()
            self.patch.chdir(making)
            starts.STARTS[name](making)
            making.rename(made)
        self.patch.chdir(self._home)
        self._folder = self._home / str(len(list(self._home.iterdir())))
        self.patch.chdir(shutil.copytree(made, self._folder, symlinks=True))

    def _file(self, body):
        (direction, path), self._pending = self._pending, None
        if direction == "shows":
            return _renewed_text(body, path.read_text(encoding="utf-8"))
        path.parent.mkdir(parents=True, exist_ok=True)
        if direction == "file":
            path.write_text(body, encoding="utf-8")
        else:
            yaml = YAML()
            content = yaml.load(path)
            content.update(yaml.load(body))
            yaml.dump(content, path)
        return body

    def _console(self, body):
        before, *rest = COMMAND.split(body)
        assert not before, f"A console block starts with a command:\n{body}"
        lines, text = rest[::2], ""
        for line, shown, following in zip(lines, rest[1::2], [*lines[1:], ""], strict=True):
            printed = self._run(line.replace("\\\n", " ")).replace(str(self._folder), "~")
            assert not self._exit_code or following == EXIT_CODE, f"{line} exits {self._exit_code}:\n{printed}"
            assert shown.strip() != ELISION, f"Show some of what {line} prints."
            # An exit code is what the page claims, so it is never rewritten.
            assert line != EXIT_CODE or shown.strip() == printed.strip(), f"It exits {printed}{text}"
            text += f"$ {line}\n" + _renewed_text(shown, printed)
        return text

    def _python(self, body):
        before, *rest = STATEMENT.split(body)
        assert not before, f"A pycon block starts with a statement:\n{body}"
        text = ""
        for line, shown in zip(rest[::2], rest[1::2], strict=True):
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(line, "<manual>", "single"), self._names)
            text += f">>> {line}\n" + _renewed_text(shown, printed.getvalue())
        return text

    def _run(self, line):
        last_code, self._exit_code = self._exit_code, 0
        own, redirection = REDIRECTED.fullmatch(line).groups()
        match shlex.split(own, comments=True):
            case ["echo", "$?"]:
                return f"{last_code}\n"
            case ["cd", folder]:
                self.patch.chdir(folder)
            case ["export", setting]:
                self.patch.setenv(*setting.split("=", 1))
            case ["requal", *words] if self._program:
                done = subprocess.run([self._program, *words], capture_output=True, text=True)
                self._exit_code = done.returncode
                return done.stdout + (done.stderr if done.returncode else "")  # Otherwise it holds only progress.
            case ["requal", *words]:
                return self._requal(words, redirection)
            case _:
                self._exit_code, printed = _bash(line)
                return printed
        return ""

    def _requal(self, words, redirection):
        """In this process, which saves seconds a command."""
        if words[0] in ("nightly", "ladder-change", "backfill"):
            self._unwrap_flow(words[0].replace("-", "_"))
        serves = words[0] == "label"
        result = command(*words, *["--port", "0"] * serves)
        self._exit_code = result.exit_code
        if redirection:
            exit_code, printed = _bash(f"cat {redirection}", result.stdout)
            assert not exit_code, printed
            return result.stderr + printed
        return re.sub(r"(?<=127\.0\.0\.1:)\d+", "8765", result.output) if serves else result.output

    def _unwrap_flow(self, name):
        """The flow as the plain function that it wraps. Prefect's part prints nothing, and has tests of its own."""
        module = import_module(f"requal.flows.{name}")
        self.patch.setattr(module, name, getattr(getattr(module, name), "fn", getattr(module, name)))
        self.patch.setattr("requal.flows.launch.prefect_server", nullcontext)


def _renewed_text(shown, printed):
    return "".join(f"{line}\n" for line in renewed(shown.splitlines(), printed))


def _bash(line, given=""):
    done = subprocess.run(
        ["bash", "-c", line], input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout
