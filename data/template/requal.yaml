name: my-audit

# What your system produced: CSV, xlsx, JSON, JSONL, Parquet, Inspect or promptfoo logs, or a glob of them.
# This one is sample data. For your own, "requal init DIR --from FILE" proposes the columns.
sources:
  - path: replies.csv
    synthetic: true
    columns: {id: id, input: question, context: ledger, output: reply, system: system}
    slices: [language]

# Labels that exist already. Without any, "requal run" draws a blind sample and writes packets to label.
# labels:
#   - path: labels.csv
#     kind: human
#     columns: {id: id, label: label}

rubrics: [rubrics/grounded.yaml]

judges:
  - {name: ours, type: python, function: "judges:grade"}
  # - {name: mini, type: openai, model: MODEL, api_key_env: OPENAI_API_KEY}
  # - {name: strong, type: anthropic, model: MODEL}
  # - {name: logged, type: column, column: COLUMN}
