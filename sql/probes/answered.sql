-- Grain: that of probe_answers.
select revision, variant, trial, verdict from probe_answers
