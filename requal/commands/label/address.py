"""Where the server listens, and the names under which it may be reached."""

import ipaddress
import socket
from dataclasses import dataclass

from yarl import URL

from requal.errors import InputError, quoted

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
EVERY_INTERFACE = frozenset({"0.0.0.0", "::"})


@dataclass(frozen=True)
class ServerAddress:
    host: str
    port: int
    public: URL | None = None
    """A proxy's address for it."""

    @property
    def base(self) -> URL:
        """What links begin with."""
        host = socket.gethostname() if self.host in EVERY_INTERFACE else self.host
        return self.public or URL.build(scheme="http", host=host, port=self.port)

    @property
    def is_exposed(self) -> bool:
        """Whether links and items cross a network unencrypted."""
        return self.base.scheme == "http" and self.base.host not in LOOPBACK

    def allows_host(self, header: str) -> bool:
        """Any other name may be a hostile site's, pointed at this machine. The port is free, for tunnels."""
        if (url := _origin(f"http://{header}")) is None:
            return False
        is_own_number = self.host in EVERY_INTERFACE and _is_number(url.host or "")
        return is_own_number or url.host in {*LOOPBACK, self.host.lower(), self.base.host}

    def allows_origin(self, header: str, host_header: str) -> bool:
        origin = _origin(header)
        return origin is not None and origin in (_origin(f"http://{host_header}"), self.base.origin())


def public_url(text: str) -> URL:
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment or url.user:
        fix = "Give the address at which people reach the proxy, such as https://labels.example.com."
        raise InputError(f"{quoted(text)} is not a web address.", fix)
    return url


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("the host is blank.", "Leave --host out to listen on this machine alone.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        fix = "Choose another --port (0 takes any that is free), or a --host that is an address of this machine."
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        raise InputError(f"cannot listen on {quoted(host)}, port {port}: {cause}.", fix) from None


def _origin(text: str) -> URL | None:
    try:
        url = URL(text)
        return url.origin() if url.host and url.user is None and url.raw_path_qs == "/" else None
    except ValueError:
        return None


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
