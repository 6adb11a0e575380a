# A Great Expectations suite for the rows of a source. `meta` holds the message for the first row at fault.
name: items
expectations:
  - type: expect_column_values_to_not_be_null
    kwargs: {column: id}
    meta:
      cause: "the id is blank."
      fix: "Give every row an id, or delete the row."
  - type: expect_column_value_lengths_to_be_between
    kwargs: {column: id, max_value: 1000}
    meta:
      cause: "the id {id} is over 1,000 characters long."
      fix: "Check that columns.id names the right column."
  - type: expect_column_values_to_be_unique
    kwargs: {column: item}
    meta:
      cause: "duplicate id {id}: it is also in {first_place}."
      fix: "Delete one, or name the column that tells them apart as columns.system or columns.epoch."
      blame: repeat
  - type: expect_column_values_to_be_in_set
    kwargs: {column: no_cluster, value_set: [false]}
    meta:
      cause: "item {id} has a blank cluster."
      fix: "Fill it in. An item that stands alone can use its own id."
  - type: expect_column_values_to_be_in_set
    kwargs: {column: missing_side, value_set: [false]}
    meta:
      cause: "pair {id} lacks one of its two answers."
      fix: "Fill in both answers, or delete the row."
