"""Reading grid files and model files."""
