"""What `requal try` measures beyond the usual figures: costs, gains, groups of errors, and the items themselves."""
