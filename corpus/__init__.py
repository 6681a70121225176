"""The model-written training corpus, and the generator that turns it into rows."""
