"""Speech on the app's pages."""
