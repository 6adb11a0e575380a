"""A judge is a function from a packet to a label. It may be async, and may call any model."""

import re

from requal import Packet


def grade(packet: Packet) -> str:
    """Checks the amount and forgets the status. The audit will show what that costs."""
    entry = re.search(r"amount=(\d+)", packet.context or "")
    if entry is None:
        return "insufficient_evidence"
    return "pass" if f"{entry[1]} EUR" in packet.output else "fail"
