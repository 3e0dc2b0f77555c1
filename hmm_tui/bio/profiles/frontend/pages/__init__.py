"""Profiles on the app's pages."""
