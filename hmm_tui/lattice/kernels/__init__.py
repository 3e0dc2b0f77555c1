"""The loops over a lattice, in the subset of Python that `hmm_tui.compute.jit` describes."""
