# A Great Expectations suite for labels on their way in. `meta` holds the message for the first row at fault.
name: annotations
expectations:
  - type: expect_column_values_to_not_be_null
    kwargs: {column: id}
    meta:
      cause: "this label has no id."
      fix: "Fill in the id, or delete the row."
  - type: expect_column_values_to_not_be_null
    kwargs: {column: annotator}
    meta:
      cause: "the label of {id} has no annotator."
      fix: "Fill in who made it."
  - type: expect_column_values_to_not_be_null
    kwargs: {column: revision}
    meta:
      cause: "id {id} matches no item."
      fix: "Correct the id (and the system, if there is one), or delete the row."
  - type: expect_column_values_to_be_between
    kwargs: {column: n_matches, max_value: 1}
    meta:
      cause: "id {id} matches {n_matches} items."
      fix: "Say which: name the file's system or epoch column, or the source."
  - type: expect_column_values_to_be_unique
    kwargs: {column: answer_key}
    meta:
      cause: "duplicate id {id}: {annotator} also labels it on row {first_row}."
      fix: "Delete one, or name the column that tells them apart (annotator, system or criterion)."
      blame: repeat
