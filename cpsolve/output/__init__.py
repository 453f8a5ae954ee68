"""Writing fills, one file per format."""
