name: follows
version: 1
criteria:
  - id: follows
    design: pairwise
    question: Which answer follows the instruction better?
