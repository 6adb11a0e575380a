# One live model over both protocols, beside GPT-4's recorded verdicts. Run it with "make check-model".
name: nq301-live
sources:
  - path: prepared/answers.csv
    columns: {id: id, input: question, output: answer, reference: reference}
    reference_separator: " | "
labels:
  - {path: prepared/answers.csv, kind: human, columns: {id: id, label: human}}
rubrics: [../nq301/rubric.yaml]
splits: {development: 0.12, qualification: 0.88}
judges:
  - &live
    name: over-openai
    type: openai
    base_url: ${BASE_URL}
    model: smollm2
    examples: 4
    # A short prompt and a one-word reply, so that a small model on a CPU finishes in minutes.
    prompt: grade.j2
    parser: {regex: '^\W*(Yes|No)\b'}
    params: {max_tokens: 24}
    concurrency: 1
  - {<<: *live, name: over-anthropic, type: anthropic}
  - {name: gpt4-recorded, type: column, column: gpt4}
probes:
  sample: 40   # enough to give an outcome in minutes on a CPU; an audit should keep the default of 60
