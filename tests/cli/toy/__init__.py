"""A whole kind of model, with binary input, that lives outside hmm_tui."""
