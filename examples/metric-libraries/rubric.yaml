name: grounded
version: 1
criteria:
  - id: grounded
    question: Does the context support all that the answer says?
