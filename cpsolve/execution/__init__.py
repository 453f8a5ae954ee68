"""Running any task: threads, processes, Dask, checkpoints and limits. It knows no words."""
