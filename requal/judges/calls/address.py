"""Where a judge's requests go, and the headers that carry its key."""

import ipaddress
import os
import re
import urllib.request
from functools import cached_property

from yarl import URL

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.judges.calls.protocols import PROTOCOLS
from requal.version import VERSION

REDACTED = "[redacted]"
ANTHROPIC_VERSION = "2023-06-01"  # Later versions refuse a temperature on every model.
_SECRET_NAME = re.compile(r"(api|access).?(key|token)|secret|password|authorization", re.IGNORECASE)


class Address:
    def __init__(self, project: Project, judge: ModelJudge) -> None:
        self._project, self._judge = project, judge
        self._protocol = PROTOCOLS[judge.type]

    @cached_property
    def url(self) -> URL:
        written = self._project.filled(self._judge.base_url or self._protocol.base_url, "base_url").strip()
        try:
            base = URL(written)
        except ValueError:
            base = URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise self.error("base_url", "has no usable base_url.", 'Write it like "http://127.0.0.1:8080/v1".')
        if base.user or base.password:
            raise self.error("base_url", "has a login in its base_url.", 'Use "api_key_env" or "headers".')
        path = base.path.rstrip("/").removesuffix(self._protocol.path)
        if not path or (self._judge.type == "anthropic" and not path.endswith("/v1")):
            path += "/v1"
        return base.with_path(path + self._protocol.path).with_query(base.query)

    @property
    def shown_url(self) -> str:
        """Some providers take the key in the query."""
        return str(self.url.with_query({k: v if k == "api-version" else "redacted" for k, v in self.url.query.items()}))

    @property
    def key_variable(self) -> str | None:
        """Unasked, the provider's usual key goes only to the provider, or to a gateway on this machine."""
        usual = self._protocol.key_variable
        is_provider = self.url.origin() == URL(self._protocol.base_url).origin()
        is_gateway = _is_loopback(self.url.host or "") and os.environ.get(usual, "").strip()
        return self._judge.api_key_env or (usual if is_provider or is_gateway else None)

    @cached_property
    def headers(self) -> dict[str, str]:
        own = {
            name: self._project.filled(value, f"the header {quoted(name)}")
            for name, value in self._judge.headers.items()
        }
        for name, value in own.items():
            if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and value.strip().isprintable()):
                raise self.error("headers", f"cannot send the header {quoted(name)}.", "Use one line of plain text.")
        return self._headers(self._key(), {name: value.strip() for name, value in own.items()})

    @property
    def shown_headers(self) -> dict[str, str]:
        return self._headers(self.key_variable and REDACTED, dict.fromkeys(self._judge.headers, REDACTED))

    @property
    def secret_params(self) -> dict[str, str]:
        """Some gateways take a key in the body."""
        params = self._judge.params.items()
        return {name: value for name, value in params if isinstance(value, str) and _SECRET_NAME.search(name)}

    @cached_property
    def secrets(self) -> list[str]:
        """Whatever may be a key, longest first."""
        own = [self.headers[name.lower()].rpartition(" ")[2] for name in self._judge.headers]
        query = [value for name, value in self.url.query.items() if name != "api-version"]
        found = (self._key(), *own, *query, *self.secret_params.values())
        return sorted((text for text in found if text and len(text) >= 4), key=len, reverse=True)

    @cached_property
    def proxy(self) -> str | None:
        # aiohttp's own look-up runs on every request, proxies loopback and reads .netrc.
        host = self.url.host or ""
        if _is_loopback(host) or urllib.request.proxy_bypass(host):
            return None
        proxy = urllib.request.getproxies().get(self.url.scheme)
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    def error(self, key: str, cause: str, fix: str) -> InputError:
        return self._project.judge_error(self._judge, key, f"the judge {quoted(self._judge.name)} {cause}", fix)

    def _key(self) -> str | None:
        variable = self.key_variable
        if variable is None:
            return None
        key = os.environ.get(variable, "").strip()
        # A name in mixed case could be a key that was pasted in the wrong place.
        name = f"${variable}" if variable.isupper() else "the variable that api_key_env names"
        if not key:
            raise self.error("api_key_env", f"needs a key, and {name} is not set.", "Set that variable to the key.")
        if not (key.isascii() and key.isprintable()):
            raise self.error(
                "api_key_env", f"cannot send the key in {name}.", "Copy it again, without stray characters."
            )
        return key

    def _headers(self, key: str | None, own: dict[str, str]) -> dict[str, str]:
        headers = {"content-type": "application/json", "user-agent": f"requal/{VERSION}"}
        if self._judge.type == "anthropic":
            headers |= {"anthropic-version": ANTHROPIC_VERSION} | ({"x-api-key": key} if key else {})
        elif key and "/openai/deployments/" in self.url.path:
            headers["api-key"] = key
        elif key:
            headers["authorization"] = f"Bearer {key}"
        return headers | {name.lower(): value for name, value in own.items()}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
