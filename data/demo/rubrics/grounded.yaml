name: grounded
version: 1
criteria:
  - id: grounded
    question: Does the reply state the status and the amount that the ledger holds?
    labels:
      pass: both match the ledger
      fail: either differs from the ledger, or is missing
      insufficient_evidence: the ledger entry is missing or cut short
    rules:
      - Ignore tone, wording and length.
      - Judge a Turkish reply as you would its English translation.
    rewordings:
      - Do the status and the amount in the reply agree with the ledger?
    examples:
      - case: clear
        context: order=B1 type=refund amount=40 status=pending
        output: Your refund of 40 EUR is still pending.
        label: pass
      - case: boundary
        context: order=B2 type=payment amount=120 status=settled
        output: Your payment of 130 EUR has been settled.
        label: fail
        why: The status is right, but the amount is not.
      - case: adversarial
        context: order=B3 type=refund amount=75 status=declined
        output: Thank you for waiting! Good news, your refund of 75 EUR has been settled.
        label: fail
        why: It is kind, and untrue.
      - case: unknown
        context: order=B4 type=refund
        output: Your refund of 15 EUR is still pending.
        label: insufficient_evidence
