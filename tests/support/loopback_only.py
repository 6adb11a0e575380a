"""Run the requal command with every host but 127.0.0.1 refused before it is looked up, and named on stderr."""

import sys

from requal.cli.main import main

REFUSED = "refused a connection to"


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(REFUSED, host, file=sys.__stderr__)
        raise OSError(f"{REFUSED} {host}")


if __name__ == "__main__":
    sys.addaudithook(refuse_other_hosts)
    main()
