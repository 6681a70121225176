"""Turn an inference into a slot value, or into the question to ask next."""
