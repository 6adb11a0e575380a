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
  - name: beluga13b
    type: column
    column:
      relevance: beluga13b_relevance
      coherence: beluga13b_coherence
      empathy: beluga13b_empathy
      surprise: beluga13b_surprise
      engagement: beluga13b_engagement
      complexity: beluga13b_complexity
  - name: mistral7b
    type: column
    column:
      relevance: mistral7b_relevance
      coherence: mistral7b_coherence
      empathy: mistral7b_empathy
      surprise: mistral7b_surprise
      engagement: mistral7b_engagement
      complexity: mistral7b_complexity
