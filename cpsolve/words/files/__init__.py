"""Reading a user's list into entries."""
