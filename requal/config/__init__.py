"""What a user writes: requal.yaml and rubrics, checked and typed."""
