name: nq301
sources:
  - path: ${NQ301:-../../../shared/data/nq301/nq301.csv}
    name: nq301
    columns: {id: id, input: question, output: answer, reference: reference, system: system, cluster: question}
    reference_separator: "|"
labels:
  - path: ${NQ301:-../../../shared/data/nq301/nq301.csv}
    kind: human
    columns: {id: id, label: human}
rubrics: [rubric.yaml]
# Nothing is tuned here, so every label can count.
splits: {qualification: 1}
systems:
  davinci-zeroshot: {family: davinci}
  davinci-fewshot: {family: davinci}
judges:
  - {name: gpt4, type: column, column: gpt4, rationale: gpt4_reply}
  - {name: davinci, type: column, column: davinci, family: davinci}
  - {name: bem, type: column, column: bem, score: bem_score}
  - {name: exact_match, type: column, column: exact_match}
