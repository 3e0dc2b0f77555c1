"""Profile HMMs of protein and DNA families."""
