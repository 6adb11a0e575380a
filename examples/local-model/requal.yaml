# Probes against any model on an OpenAI-style server: make probe-model BASE_URL=http://127.0.0.1:8080/v1 MODEL=name
# The prompt and the sample are small, so that a CPU can serve the calls. Use the default sample of 60 for an audit.
name: local-model
sources:
  - path: items.csv
    synthetic: true
    columns: {reference: reference}
rubrics: [rubric.yaml]
judges:
  - name: model
    type: openai
    model: MODEL
    base_url: ${BASE_URL}
    prompt: prompt.txt
    parser: {function: "reply:first_word"}
    values: {"yes": pass, "no": fail}
    params: {max_tokens: 2}
    concurrency: 1
probes:
  sample: 16
