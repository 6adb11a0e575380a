select segment, slice_values, system from segments
