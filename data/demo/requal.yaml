# A support assistant's replies about refunds and payments. The data is generated, so its labels are true
# by construction, and gate refuses its grants without --allow-synthetic.
name: demo
sources:
  - path: replies.csv
    synthetic: true
    columns: {id: id, input: question, context: ledger, output: reply, system: system}
    slices: [language, risk]
high_risk: {risk: high}
labels:
  - path: replies.csv
    kind: program
    blind: true
    annotator: generator
rubrics: [rubrics/grounded.yaml]
judges:
  - {name: pushover, type: python, function: "judges:pushover"}
  - {name: tone, type: python, function: "judges:tone"}
  - {name: english-only, type: python, function: "judges:english_only"}
  - {name: skimmer, type: python, function: "judges:skimmer"}
  - {name: ledger, type: python, function: "judges:ledger"}
