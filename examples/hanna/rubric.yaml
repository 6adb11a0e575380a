# The questions are paraphrases, and the pass mark is this example's own.
name: stories
version: 1
criteria:
  - id: relevance
    design: ordinal
    question: How well does the story match its prompt?
    labels: &levels {1: not at all, 2: a little, 3: somewhat, 4: well, 5: fully}
    pass_at: 3
  - id: coherence
    design: ordinal
    question: How much sense does the story make?
    labels: *levels
    pass_at: 3
  - id: empathy
    design: ordinal
    question: How well can a reader understand the characters' feelings?
    labels: *levels
    pass_at: 3
  - id: surprise
    design: ordinal
    question: How surprising is the ending?
    labels: *levels
    pass_at: 3
  - id: engagement
    design: ordinal
    question: How much does the story hold a reader?
    labels: *levels
    pass_at: 3
  - id: complexity
    design: ordinal
    question: How elaborate is the story?
    labels: *levels
    pass_at: 3
