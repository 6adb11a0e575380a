"""A team's own prompt: a Jinja template, run in a sandbox. An item's text is only ever a value in it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from requal.config.rubric import Criterion
from requal.errors import InputError, quoted, suggest
from requal.judges.calls.protocols.base import Prompt
from requal.judges.packet import Packet, PacketCriterion
from requal.judges.prompts import (
    Examples,
    Guidance,
    delimiter,
    example_label,
    example_packet,
    guidance_text,
    item_text,
    rubric_text,
)
from requal.judges.user_code import describe

_PACKET_NAMES = ("input", "output", "outputs", "context", "reference", "references", "messages", "claims")
_GRADED_NAMES = {"output", "outputs", "output_a", "output_b", "messages", "claim", "claims", "item"}
_NAMES = {*_PACKET_NAMES, *_GRADED_NAMES, "criterion", "criteria", "rubric", "examples", "guidance", "delimiter"}
_SHOWN_BY = {"output": {"outputs", "output_a", "output_b"}, "reference": {"references"}, "claims": {"claim"}}


class Template:
    def __init__(self, text: str, path: Path) -> None:
        self._path = path
        environment = ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, finalize=lambda value: "" if value is None else value
        )
        try:
            self.names = meta.find_undeclared_variables(environment.parse(text))
            self._template = environment.from_string(text)
        except TemplateSyntaxError as error:
            fix = "Mend it. Put literal double braces inside {% raw %} and {% endraw %}."
            raise InputError(
                f"this is not a Jinja template: {error.message}", fix, file=path, line=error.lineno
            ) from None
        self.unfilled = [name for name in re.findall(r"(?<!\{)\{(\w+)\}", text) if name in _NAMES]
        """Variables in single braces, as other tools write them."""
        if unknown := sorted(self.names - _NAMES):
            raise InputError(
                f"there is no variable {quoted(unknown[0])}.", suggest(unknown[0], sorted(_NAMES)), file=path
            )
        if not self.names & _GRADED_NAMES:
            raise InputError("the prompt never shows what is graded.", "Add {{ output }}, in double braces.", file=path)

    def shows(self, field: str) -> bool:
        """Whether it uses this field of an item."""
        return bool(self.names & {"item", field, *_SHOWN_BY.get(field, ())})

    def render(self, variables: dict[str, Any]) -> Prompt:
        try:
            rendered = self._template.make_module(variables)
        except Exception as error:
            raise InputError(f"it cannot be filled in: {describe(error)}.", "Mend it.", file=self._path) from None
        system = str(getattr(rendered, "system", ""))
        text = str(rendered).lstrip("\n") if system else str(rendered)
        return Prompt(system.strip("\n"), [{"role": "user", "content": text}])


class TemplatePrompt:
    def __init__(self, template: Template, group: Sequence[Criterion], examples: Examples, guidance: Guidance) -> None:
        self._template, self._group = template, group
        worked = [
            _variables(example_packet(example, criterion))
            | {"label": example_label(example, criterion), "why": example.why}
            for criterion in group
            for example in examples[criterion.id]
        ]
        criteria = [PacketCriterion.of(criterion, guidance.get(criterion.id, ())) for criterion in group]
        self._guidance = guidance_text(group, guidance)
        self._constants = {"criteria": criteria, "rubric": "\n\n".join(map(rubric_text, group)), "examples": worked}

    def render(self, packet: Packet) -> Prompt:
        delimited = {"item": item_text(packet, self._group[0]), "delimiter": delimiter(packet)}
        prompt = self._template.render(self._constants | _variables(packet) | delimited | {"guidance": self._guidance})
        if not self._guidance or "guidance" in self._template.names:
            return prompt
        return replace(prompt, system="\n\n".join(filter(None, (prompt.system, self._guidance))))


def _variables(packet: Packet) -> dict[str, Any]:
    first, second = packet.outputs or (packet.output, None)
    claim = packet.claim.text if packet.claim else None
    named = {"criterion": packet.criterion, "output_a": first, "output_b": second, "claim": claim}
    return named | {name: getattr(packet, name) for name in _PACKET_NAMES}
