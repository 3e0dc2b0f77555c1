"""A model from data alone: initialisation, restarts and model selection."""
