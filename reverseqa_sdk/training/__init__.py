"""Training, export and evaluation."""
