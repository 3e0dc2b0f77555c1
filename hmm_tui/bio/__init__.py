"""HMMs of biological sequences: protein families and genes."""
