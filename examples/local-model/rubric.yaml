name: colours
criteria:
  - id: correct
    question: Does the answer name the same colour as the reference?
    fields: [input, output, reference]
