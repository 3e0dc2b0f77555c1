"""A recording drawn in tracks along one time axis, at any zoom."""
