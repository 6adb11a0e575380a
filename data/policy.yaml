# The default limits. They are a convention: a project changes them under `policy` in requal.yaml.
# Each role also needs all that the roles above it need.
diagnostic:
  labels: 30
  kappa: 0.4
  errors: 0.5
  labeller_alpha: 0.4
monitoring:
  agreement: 0.8
  kappa: 0.6
  false_pass: 0.25
  coverage: 0.7
  errors: 0.02
  failures_decided: 0.5
  unresolved: 0.1
optimization:
  false_pass: 0.15
release_blocking:
  false_pass: 0.05
  false_block: 0.10
kappa_waiver:
  false_pass: 0.25
  false_block: 0.10
grant_days: 30
max_label_age: 180
