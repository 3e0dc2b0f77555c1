"""Errors, limits, progress and checked records, which every layer uses."""
