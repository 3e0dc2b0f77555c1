"""Results of the numeric layers, put into whole sentences."""
