"""The state that the app's pages share."""
