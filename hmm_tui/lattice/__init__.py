"""Dense and sparse lattices, and the algorithms on them. Arrays in, arrays out."""
