"""Markdown as a tree for the labelling page. Formatting hides nothing that a judge would read.

The page builds its elements from the tree, so no text is ever parsed as HTML.
"""

import re
from functools import lru_cache
from typing import TypeAlias

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Node: TypeAlias = "str | list[Node]"
"""A text, or a kind followed by its children. A `sign` is markup that stays on show, as it may mean something."""
Neighbours = tuple[SyntaxTreeNode | None, SyntaxTreeNode | None]

LONGEST = 100_000
"""Characters. A longer text is shown as it is."""

# What is not parsed stays as it was written: links, images, definitions, HTML, entities, backslashes and indents.
_PARSER = MarkdownIt("zero").enable(
    ["backticks", "blockquote", "code", "emphasis", "fence", "heading", "hr", "list", "table"]
)
_MAYBE_MARKUP = re.compile(r"[*_`|]|(?:^|\r)(?:[ \t]*(?:[-+#>~]|\d+[.)])| {4}| *\t)", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?|\n")
_SPACE = re.compile(r"[ \t\r\n\xa0\u3000]")
# Emphasis that touches a word or a path is arithmetic or a name, as in 2*3*4.
_JOINS_BEFORE = re.compile(r"[A-Za-z0-9)\]}/\\.=^]")
_JOINS_AFTER = re.compile(r"[A-Za-z0-9(\[{/\\]|\.[A-Za-z0-9]")
_KINDS = {"paragraph": "p", "bullet_list": "ul", "ordered_list": "ol"}


@lru_cache(maxsize=512)  # A server sends an item several times, and each claim repeats its item.
def formatted(text: str) -> list[Node] | None:
    """The blocks of `text`, or None if it has no formatting. A block that would lose a character is kept as text."""
    if len(text) > LONGEST or not _MAYBE_MARKUP.search(text):
        return None
    lines = _LINE_END.split(text)
    try:
        blocks = SyntaxTreeNode(_PARSER.parse(text)).children
        starts = [0, *(_first_line(block) for block in blocks[1:]), len(lines)]
        tree: list[Node] = []
        for block, start, end in zip(blocks, starts, starts[1:], strict=False):
            whole = _is_whole(block, dict(enumerate(lines[start:end], start)))
            tree += _nodes(block) if whole else [["pre", "\n".join(lines[start:end]).rstrip("\n")]]
    except RecursionError:
        return None
    return None if all(block[0] == "p" and all(isinstance(x, str) for x in block) for block in tree) else tree


def _first_line(block: SyntaxTreeNode) -> int:
    return block.map[0] if block.map else 0


def _is_whole(block: SyntaxTreeNode, lines: dict[int, str]) -> bool:
    """Whether parsing kept all of these lines. It drops a table's extra cells, for one, and what is nested deeply."""
    kept, frame = [], set[str]()
    for token in block.to_tokens():
        if token.map and token.type == "table_open":
            del lines[token.map[0] + 1]
        elif token.map and token.type == "hr" and "-" in token.markup:  # A row of stars or underscores may be a blank.
            del lines[token.map[0]]
        frame.update({"table_open": "|", "blockquote_open": ">", "fence": token.markup}.get(token.type, ""))
        sign = token.markup if token.type in ("heading_open", "list_item_open") else ""
        kept += [token.info, sign, token.content]
    unframed = dict.fromkeys(map(ord, frame))
    parsed, written = (_SPACE.sub("", "".join(texts)).translate(unframed) for texts in (kept, lines.values()))
    return parsed == written


def _nodes(node: SyntaxTreeNode, neighbours: Neighbours = (None, None)) -> list[Node]:
    row = [None, *node.children, None]
    inside = [part for i, child in enumerate(node.children) for part in _nodes(child, (row[i], row[i + 2]))]
    match node.type:
        case "text":
            return [node.content] if node.content else []
        case "inline" | "thead" | "tbody":
            return inside
        case "em" | "strong":
            return [node.markup, *inside, node.markup] if _is_literal(node, neighbours) else [[node.type, *inside]]
        case "code_inline":
            return [["code", node.content]]
        case "code_block":
            return [["pre", "".join(f"    {line}" for line in re.findall(r".*\n|.+", node.content)).rstrip("\n")]]
        case "fence":
            caption: list[Node] = [["caption", node.info]] if node.info.strip() else []
            return [*caption, ["pre", node.content.removesuffix("\n")]]
        case "heading":
            return [["heading", ["sign", f"{node.markup} "], *inside]]
        case "blockquote":
            return [["quote", ["sign", ">"], ["body", *inside]]]
        case "list_item":
            # An item keeps its own number or sign: a list may be misnumbered, or be a diff.
            return [["li", ["sign", "•" if node.markup == "*" else node.info + node.markup], ["body", *inside]]]
        case "hr":
            return [["hr"]]
    return [[_KINDS.get(node.type, node.type), *inside]]


def _is_literal(emphasis: SyntaxTreeNode, neighbours: Neighbours) -> bool:
    before, after = (node.content if node and node.type == "text" else "" for node in neighbours)
    return emphasis.markup == "__" or bool(_JOINS_BEFORE.match(before[-1:]) or _JOINS_AFTER.match(after))
