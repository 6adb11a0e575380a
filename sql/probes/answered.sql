-- Grain: that of probe_answers.
select revision, variant, trial, verdict, error from probe_answers
