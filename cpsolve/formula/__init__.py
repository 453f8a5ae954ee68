"""The integer primitives, and the passes that turn a statement into them."""
