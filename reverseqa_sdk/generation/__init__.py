"""Generate replies with SAGNet, from labels to text."""
