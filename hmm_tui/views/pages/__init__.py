"""What the app's pages ask of a kind of model, as Rich and plain data."""
