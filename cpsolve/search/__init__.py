"""Running a search: cubes, workers, limits and checkpoints."""
