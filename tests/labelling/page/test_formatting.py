"""Markdown and JSON, laid out with no loss."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from requal.labels.forms.json_text import indented
from requal.labels.forms.markdown import LONGEST, formatted

PIECES = [
    *"*_`|>#-+\\[]()<&:!~.\t\r\x00\x1c\u200b",
    "\n",
    "\n\n",
    " ",
    "    ",
    "**",
    "```",
    "1. ",
    "- ",
    "|-|-|\n",
    "a",
    "7",
]
VALUES = st.recursive(st.none() | st.integers() | st.text(), lambda x: st.lists(x) | st.dictionaries(st.text(), x))


def words_in(node):
    return node if isinstance(node, str) else "".join(map(words_in, node[1:]))


def shown(text):
    return words_in(["all", *(formatted(text) or [text])])


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_all_but_markup_is_shown_in_the_order_written(text):
    markup = re.compile(r"[-*•_`|>:~ \t\r\n]")
    assert markup.sub("", shown(text)) == markup.sub("", text)


@pytest.mark.parametrize(
    "text",
    [
        "- 5",
        "> 5",
        "# of items",
        "+ added\n- removed",
        "3. three\n3. again\n9) nine",
        "| a |\n|---|\n| 1 | - |",
        "(a+b)*c*(d) in /x/_y_/z",
        "> " * 40 + "deep",
        "*" * 900 + "a" + "*" * 900 + "b",
        "**a** " * LONGEST,
    ],
    ids=lambda text: text[:20],
)
def test_a_sign_that_may_mean_something_stays(text):
    assert "".join(shown(text).split()) == "".join(text.split())


def test_code_without_a_fence_keeps_its_indents():
    code = "if x:\n    return 1\n\n    return 2"
    assert formatted(code) == [["p", "if x:\n    return 1"], ["pre", "    return 2"]]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(VALUES, max_size=3))
def test_json_comes_out_as_python_would_indent_it(value):
    assert indented(json.dumps(value)) == json.dumps(value, indent=2, ensure_ascii=False)


def test_json_keeps_what_loading_it_would_lose():
    laid_out = indented(r'{"a":1.10,"a":1e999,"half":"\ud83d","path":"C:\\users"}')
    assert laid_out == '{\n  "a": 1.10,\n  "a": 1e999,\n  "half": "\\ud83d",\n  "path": "C:\\\\users"\n}'
    assert [indented(text) for text in ("{not json}", "[" * 100_000, "12")] == [None] * 3
