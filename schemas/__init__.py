"""The HTTP contract: what clients may send and what they get back."""
