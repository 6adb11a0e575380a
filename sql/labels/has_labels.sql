select exists (from labels semi join population using (item) where claim is null) as has_any
