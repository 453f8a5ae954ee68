"""Ready-made models. Each file loads exactly as a user's own model file does."""
