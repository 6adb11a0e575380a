"""Where a judge's requests go, and the headers that carry its key."""

import ipaddress
import os
import re
import urllib.request
from collections.abc import Iterator
from functools import cached_property

from yarl import URL

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.judges.calls.params import REDACTED
from requal.judges.calls.protocols.base import WireProtocol
from requal.version import VERSION


class Address:
    def __init__(self, project: Project, judge: ModelJudge, protocol: WireProtocol) -> None:
        self._project, self._judge, self._protocol = project, judge, protocol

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
        return base.with_path(self._protocol.path(base.path.rstrip("/"))).with_query(base.query)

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
    def secrets(self) -> Iterator[str]:
        """Whatever may be a key."""
        yield self._key() or ""
        yield from (self.headers[name.lower()].rpartition(" ")[2] for name in self._judge.headers)
        yield from (value for name, value in self.url.query.items() if name != "api-version")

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
        return headers | self._protocol.headers(self.url, key) | {name.lower(): value for name, value in own.items()}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
