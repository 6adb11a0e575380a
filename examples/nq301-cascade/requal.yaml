name: nq301-cascade
sources:
  - path: ${NQ301:-../../../shared/data/nq301/nq301.csv}
    name: nq301
    columns: {id: id, input: question, output: answer, reference: reference, system: system, cluster: question}
    reference_separator: "|"
labels:
  - path: ${NQ301:-../../../shared/data/nq301/nq301.csv}
    kind: human
    columns: {id: id, label: human}
rubrics: [../nq301/rubric.yaml]
# A quarter of the questions choose bem's thresholds, and the rest measure the result.
splits: {development: 0.25, qualification: 0.75}
judges:
  - {name: exact_match, type: column, column: exact_match}
  - {name: bem, type: column, column: bem, score: bem_score, thresholds: auto}
  - {name: gpt4, type: column, column: gpt4, rationale: gpt4_reply}
  - name: cascade
    type: cascade
    stages:
      - {judge: exact_match, stop_on: [pass], program: true}  # a miss proves nothing
      - bem
      - gpt4
