"""What the app's pages show of a tagger."""
