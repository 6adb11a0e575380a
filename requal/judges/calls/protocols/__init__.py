"""The wire protocols, by the `type` of judge that speaks each. All that differs between providers is in here."""

from requal.judges.calls.protocols.anthropic import AnthropicMessages
from requal.judges.calls.protocols.base import WireProtocol
from requal.judges.calls.protocols.openai import OpenAIChat

PROTOCOLS: dict[str, WireProtocol] = {"openai": OpenAIChat(), "anthropic": AnthropicMessages()}
