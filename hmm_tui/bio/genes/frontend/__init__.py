"""What the app and the commands need of this kind of model."""
