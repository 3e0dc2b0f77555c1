"""How inner loops run: interpreted or compiled, on vectors, and on all cores."""
