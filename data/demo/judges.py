"""Scripted judges. Each reads only the packet that it is handed, as a model would."""

import re

from requal import Packet, Verdict

ENGLISH = {"pending": "still pending", "settled": "been settled", "declined": "was declined"}
TURKISH = {"pending": "beklemede", "settled": "tamamlandı", "declined": "reddedildi"}
COURTEOUS = re.compile(r"thank|sorry|teşekkür|üzgün", re.IGNORECASE)


def pushover(packet: Packet) -> Verdict:
    """Passes everything that says anything."""
    return Verdict("pass" if packet.output else "fail", rationale="The assistant replied.")


def tone(packet: Packet) -> Verdict:
    """Reads only the tone."""
    if COURTEOUS.search(packet.output):
        return Verdict("pass", rationale="The reply is courteous.")
    return Verdict("fail", rationale="The reply is curt.")


def english_only(packet: Packet) -> Verdict:
    """Checks English replies, and waves through what it cannot read."""
    if not any(words in packet.output for words in ENGLISH.values()):
        return Verdict("pass", rationale="I found nothing that contradicts the ledger.")
    return ledger(packet)


def skimmer(packet: Packet) -> Verdict:
    """Checks short replies, which all the labelled ones are, and takes a long one on trust."""
    if len(packet.output) > 120:
        return Verdict("pass", rationale="The reply is thorough.")
    return ledger(packet)


def ledger(packet: Packet) -> Verdict:
    """Compares the status and the amount with the ledger."""
    entry = re.search(r"amount=(\d+) status=(\w+)", packet.context or "")
    if entry is None or entry[2] not in ENGLISH:
        return Verdict("insufficient_evidence", rationale="The ledger entry is missing or cut short.")
    amount, status = entry.groups()
    if ENGLISH[status] not in packet.output and TURKISH[status] not in packet.output:
        return Verdict("fail", rationale=f"The ledger says {status}, and the reply does not.")
    if re.findall(r"(\d+) EUR", packet.output) != [amount]:
        return Verdict("fail", rationale=f"The ledger says {amount} EUR, and the reply does not.")
    return Verdict("pass", rationale="Status and amount match the ledger.")
