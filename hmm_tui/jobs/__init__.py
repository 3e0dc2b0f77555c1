"""What the app and the commands both run, for any kind of model."""
