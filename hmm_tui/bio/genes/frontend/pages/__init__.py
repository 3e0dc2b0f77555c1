"""Gene models on the pages of the app."""
