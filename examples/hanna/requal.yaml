name: hanna
sources:
  - path: prepared/stories.csv
    columns: {id: prompt, system: system, cluster: prompt}
labels:
  - path: prepared/ratings.csv
    kind: human
    columns: {id: prompt, system: system, criterion: criterion, label: [rater1, rater2, rater3]}
rubrics: [rubric.yaml]
splits: {qualification: 1}
judges:
  - name: chatgpt
    type: column
    column:
      relevance: chatgpt_relevance
      coherence: chatgpt_coherence
      empathy: chatgpt_empathy
      surprise: chatgpt_surprise
      engagement: chatgpt_engagement
      complexity: chatgpt_complexity
