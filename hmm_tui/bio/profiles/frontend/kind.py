"""This package's entry in the registry of kinds."""

from hmm_tui.jobs.kinds import Kind

KINDS: list[Kind] = []
