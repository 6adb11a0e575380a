# One judge from each library. Keep those that you have installed.
name: metric-libraries
sources:
  - {path: answers.csv, synthetic: true, columns: {id: id, input: question, output: answer, context: context}}
labels:
  - {path: answers.csv, kind: model, columns: {id: id, label: label}}
rubrics: [rubric.yaml]
splits: {development: 0, qualification: 1}
judges:
  - {name: deepeval, type: python, function: "with_deepeval:grade", packages: [deepeval], concurrency: 4}
  - {name: ragas, type: python, function: "with_ragas:grade", packages: [ragas]}
  - {name: autoevals, type: python, function: "with_autoevals:grade", packages: [autoevals], concurrency: 4}
  - {name: mlflow, type: python, function: "with_mlflow:grade", packages: [mlflow], concurrency: 4}
