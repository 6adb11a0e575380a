"""The names under which answers come back. Packets that are out with labellers depend on them."""

TOKEN, LABEL, NOTES = "packet_id", "label", "notes"
ANNOTATOR, LABELLED_AT = "annotator", "labelled_at"
NOTED_AT = "noted_at"
QUESTION, CHOICES = "question", "choices"
