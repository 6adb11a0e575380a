name: llmbar
sources:
  - path: prepared/pairs.jsonl
    columns: {id: id, input: input, output_a: output_a, output_b: output_b}
    slices: [subset]
labels:
  - {path: prepared/pairs.jsonl, kind: human, columns: {id: id, label: label}}
rubrics: [rubric.yaml]
splits: {qualification: 1}
judges:
  # Both columns hold the slot as shown. requal maps the swapped one back to the answers.
  - {name: GPT-4, type: column, column: GPT-4_AB, swapped: GPT-4_BA}
  - {name: PaLM2, type: column, column: PaLM2_AB, swapped: PaLM2_BA}
  - {name: Falcon, type: column, column: Falcon_AB, swapped: Falcon_BA}
  - {name: LLaMA2, type: column, column: LLaMA2_AB, swapped: LLaMA2_BA}
  - {name: ChatGPT, type: column, column: ChatGPT_AB, swapped: ChatGPT_BA}
