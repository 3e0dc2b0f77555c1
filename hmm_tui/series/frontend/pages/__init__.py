"""What the app's pages show of a series model."""
