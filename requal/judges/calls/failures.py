"""What a failed request means, and so what to do about it."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from requal.errors import quoted

FailureKind = Literal["transient", "throttled", "quota", "key", "model", "address", "too_long", "blocked", "rejected"]
LONGEST_ASKED_WAIT = 120.0
TOO_LONG = "the input is over the model's context"
ITEM_FAULTS = {"too_long": TOO_LONG, "blocked": "the provider blocked the prompt"}
"""The kinds that say they are about one item, and so need no control request."""

# Told by code, not by wording: one provider says "exceeded your current quota" of a per-minute limit.
_QUOTA_CODE = re.compile(r"insufficient_quota|credit_balance_exhausted|spend_limit|usage_limit_exceeded")
_QUOTA_400 = re.compile(r"credit balance is too low|spend limit|usage limits")
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size_error|prompt is too long|exceed context limit"
    r"|maximum context length|max_tokens must be at least 1|exceeds the maximum number of tokens"
    r"|`inputs` (tokens \+ `max_new_tokens` must be|must have less than)|reduce the length of the messages"
    r"|longer than the model's context length|loaded with context length of only"
)
_BLOCKED_CODE = re.compile(r"content_filter|invalid_prompt|content_policy_violation")
_BAD_KEY = re.compile(r"api key not valid|valid api key|invalid_api_key")
_NO_MODEL = re.compile(
    r"model_not_found|not a valid model|invalid model|unknown model|model \S+ (not found|does not exist)"
)


@dataclass
class Failure(Exception):
    kind: FailureKind
    message: str
    wait: float | None = None
    """The seconds that the server asked for."""
    detail: str = ""
    """All that the server said, in lower case."""
    status: int | None = None
    is_general: bool = False
    """Whether its status or code alone shows that every request will fail. Wording could be an item's own."""

    @property
    def may_pass(self) -> bool:
        return self.kind in ("transient", "throttled")

    @property
    def asks_long_wait(self) -> bool:
        return (self.wait or 0) > LONGEST_ASKED_WAIT


def failure_of(status: int, headers: Mapping[str, str], body: Any) -> Failure:
    """`body` is the parsed JSON, else the text."""
    body = body[0] if isinstance(body, list) and body else body
    error = (body.get("error") or body) if isinstance(body, dict) else body
    error = error if isinstance(error, dict) else {"message": error}
    code = str(error.get("code"))
    if status == 200 and re.fullmatch(r"[45]\d\d", code):
        status = int(code)
    wait, detail = _retry_after(headers), json.dumps(error).lower()
    codes = f"{code} {error.get('type')} {error.get('details')}".lower()
    kind = _kind(status, codes, detail, wait)
    if kind == "rejected" and headers.get("x-should-retry") == "true":
        kind = "transient"
    elif kind in ("transient", "throttled") and headers.get("x-should-retry") == "false":
        kind = "rejected"
    message = f"HTTP {status}, {quoted(error.get('message') or error.get('detail') or '', 300)}"
    is_general = status == 401 or (kind == "quota" and (status == 402 or bool(_QUOTA_CODE.search(codes))))
    return Failure(kind, message, wait, detail, status, is_general)


def _kind(status: int, codes: str, detail: str, wait: float | None) -> FailureKind:
    if _QUOTA_CODE.search(codes) or (status == 402 and wait is None) or (status == 400 and _QUOTA_400.search(detail)):
        return "quota"
    if status in (402, 429, 529) or "rate_limit" in codes or "overloaded" in codes:
        return "throttled"
    if status == 401:
        return "key"
    if status == 413 or _TOO_LONG.search(detail):
        return "too_long"
    if _BLOCKED_CODE.search(codes) or (status == 403 and ("moderation" in detail or "flagged" in detail)):
        return "blocked"
    if status == 403 or (status == 400 and _BAD_KEY.search(detail)):
        return "key"
    if status == 404 or (status == 400 and _NO_MODEL.search(detail)):
        return "model"
    if 300 <= status < 400 or status in (405, 407):
        return "address"
    return "transient" if status in (200, 408, 409) or status >= 500 else "rejected"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            return max(0.0, float(headers.get(name, "")) * unit)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None
