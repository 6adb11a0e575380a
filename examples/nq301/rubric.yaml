name: correct
version: 1
criteria:
  - id: correct
    question: Is the answer a correct answer to the question?
    labels:
      pass: It is correct, whether or not it is among the references.
      fail: It is wrong, or does not answer the question.
