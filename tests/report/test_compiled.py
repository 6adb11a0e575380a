"""Compiled templates are reused, and their files never decide whether a page is written."""

import os
import tempfile

import pytest
from jinja2 import DictLoader, Environment

from requal.report.compiled import compiled_templates


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"_jinja2-cache-{os.getuid()}"


def rendered(source="{{ 1 + n }}", setting=1, compiles=True):
    environment = Environment(loader=DictLoader({"page": source}), bytecode_cache=compiled_templates(setting))
    if not compiles:
        environment.compile = None
    return environment.get_template("page").render(n=1)


def test_a_template_is_compiled_once_for_its_text_and_settings(folder):
    assert rendered() == rendered(compiles=False) == "2"
    assert rendered("{{ 2 + n }}") == "3"
    assert rendered(setting=2) == "2" and len(list(folder.iterdir())) == 2


def test_a_damaged_file_or_a_lack_of_room_for_one_changes_nothing(folder):
    rendered()
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:20])
    assert rendered() == "2"
    file.unlink(), file.mkdir()
    assert rendered() == "2"
    file.rmdir(), folder.rmdir(), folder.touch()
    assert rendered() == "2"
