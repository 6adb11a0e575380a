"""A stand-in for a model that is asked how likely a reply is to be right. It needs no key and no network."""

import random
import re

from requal import Packet, Verdict


def mini(packet: Packet) -> Verdict:
    """It is hard on a wrong status, too kind to a wrong amount, and never quite sure."""
    entry = re.search(r"amount=(\d+) status=(\w+)", packet.context or "")
    if entry is None:
        return Verdict("insufficient_evidence", rationale="There is no ledger entry to check against.")
    if entry[2] not in packet.output:
        score, rationale = 0.15, "The status is not the ledger's."
    elif f" {entry[1]} EUR" not in packet.output:
        score, rationale = 0.58, "The status is right, though the amount looks a little off."
    else:
        score, rationale = 0.86, "The status and the amount match the ledger."
    score += random.Random(packet.input).gauss(0, 0.06)
    return Verdict(score=round(min(max(score, 0), 1), 2), rationale=rationale)
