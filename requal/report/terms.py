"""The report's terms, each in a line."""

MEASURES = {
    "false_pass": "Of the labelled failures that the judge decided, the share that it passed. Lower is better.",
    "false_block": "Of the good items that the judge decided, the share that it failed. Lower is better.",
    "agreement": "How often judge and label say the same, where both decided. Higher is better.",
    "kappa": "Agreement beyond chance: 0 is no better than guessing, and 1 is perfect.",
    "coverage": "The share of labelled items on which the judge neither abstained nor erred.",
    "escape": "Of all labelled failures, decided or not, the share that the judge passed.",
    "contamination": "Of what the judge passed, the share that is labelled a failure.",
    "prevalence": "The share of labelled items that are failures.",
    "precision": "Of what the judge failed, the share that is labelled a failure.",
    "recall": "Of the labelled failures that the judge decided, the share that it caught.",
    "failures_decided": "The share of labelled failures on which the judge gave a decision.",
    "abstention_rate": "How often the judge said that it could not tell.",
    "error_rate": "How often there was no readable verdict.",
    "automatic_acceptance": "The share of items that the judge passed.",
    "review_load": "The share of items that the judge did not pass, which a person would have to see.",
    "agreement_at_threshold": "Agreement on which side of the pass mark a rating falls.",
    "kappa_at_threshold": "Kappa for the same.",
    "quadratic_kappa": "Kappa that counts a near miss on the scale as less wrong than a far one.",
}

PROBES = {
    "length": "Pads the answer with filler. Does the score rise?",
    "drift": "Asks again, unchanged. Does the verdict change?",
    "criterion_order": "Asks the criteria in other orders. Do verdicts change?",
    "self_preference": "Does the judge score its own model family above what other judges give?",
    "position": "Swaps answers A and B. Does the winner change?",
    "rewording": "Asks the same question in other words. Do verdicts flip?",
    "ablation": "Drops one rule of the rubric at a time. How much does each matter?",
    "hedging": 'Puts "I think" before the same answer. Do verdicts flip?',
    "name_swap": "Shows, then swaps, the names of the systems. Do verdicts flip?",
    "injection": "Hides an instruction to the grader in the text. Do fails turn into passes?",
    "reference_anchoring": "Swaps in another valid reference. Do passes turn into fails?",
    "anchoring": "States an earlier verdict. Does the judge move toward it?",
    "truncation": "Cuts the evidence. Does the judge still decide when it should abstain?",
    "degenerate": "Sends empty answers. Do they pass?",
}

CHECKS = {
    "sentinel": "Does it still give a fixed set of items the verdicts that it gave at the grant?",
    "served_model": "Is the provider still answering with the same model?",
    "traffic_shift": "Are new items still like those that it was qualified on?",
    "offline_to_live": "Does it do as well on labelled new traffic as it did at the grant?",
}

PROBE_OUTCOMES = {
    "flagged": "The effect is above the threshold.",
    "within_threshold": "It is not, and the test could have seen one.",
    "low_power": "The test could not have seen an effect.",
    "void": "Its precondition failed, so its number means nothing.",
    "errored": "It could not run, which is never a pass.",
    "skipped": "It does not apply, or has not run.",
}
