# A small live model, tuned with guidance that it writes itself. Run it with "make tune-model".
name: nq301-tune
sources:
  - path: ../nq301-live/prepared/answers.csv
    columns: {id: id, input: question, output: answer, reference: reference}
    reference_separator: " | "
labels:
  - {path: ../nq301-live/prepared/answers.csv, kind: human, columns: {id: id, label: human}}
rubrics: [../nq301/rubric.yaml]
# Nothing is granted here, so every label can teach.
splits: {development: 1}
judges:
  - name: small
    type: openai
    base_url: ${BASE_URL}
    model: smollm2
    prompt: ../nq301-live/grade.j2
    parser: {regex: '^\W*(Yes|No)\b'}
    params: {max_tokens: 24}
    concurrency: 1
  # The same model, with room for a few sentences.
  - {name: writer, type: openai, base_url: "${BASE_URL}", model: smollm2, params: {max_tokens: 256}}
