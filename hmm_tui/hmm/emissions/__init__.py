"""What states emit: each family scores frames, draws them, and learns from weighted ones."""
