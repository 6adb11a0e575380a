"""Telling that a server dropped part of a prompt and answered all the same, as Ollama does."""

import re

from requal.judges.calls.protocols.base import Prompt

_LEAST_CONTEXT = 1000
_MARGIN = 0.8
_BYTES_PER_TOKEN = 3

_HAN, _KANA, _SOUTHEAST_ASIAN = r"\u3400-\u9fff", r"\u3040-\u30ff", r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
# Each match is about as much as one token of the thriftiest tokenizers holds.
_PIECE = re.compile(
    rf"[{_HAN}]{{1,2}}|[{_KANA}][{_KANA}{_HAN}]{{0,3}}|[{_SOUTHEAST_ASIAN}]{{1,6}}"
    rf"|[^\s\x00-@\[-`{{-\x7f{_HAN}{_KANA}{_SOUTHEAST_ASIAN}]{{1,32}}"  # the letters of any other script
    r"|[0-9]{1,3}|[!-/:-@\[-`{-~]{2,64}"
)


def least_tokens(text: str) -> float:
    """A floor on the tokens that any tokenizer makes of the text."""
    return _MARGIN * len(_PIECE.findall(text))


class TruncationGuard:
    """One model's. It goes by the tokens that the server says it read."""

    def __init__(self) -> None:
        self._most_read = 0

    def was_cut(self, prompt: Prompt, tokens_read: int | None) -> bool:
        if tokens_read is None or tokens_read < _LEAST_CONTEXT:
            return False
        self._most_read = max(self._most_read, tokens_read)
        text = "\n".join((prompt.system, *(turn["content"] for turn in prompt.turns)))
        # A prompt that is only a little too long shows by filling the context exactly.
        if tokens_read == self._most_read and _is_context_size(tokens_read):
            return tokens_read < max(least_tokens(text), len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)
        return tokens_read < least_tokens(text)


def _is_context_size(tokens: int) -> bool:
    return any(size >= 2048 and size.bit_count() == 1 for size in (tokens, tokens + 1))
