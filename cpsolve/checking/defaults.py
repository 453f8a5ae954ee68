"""The defaults that `crosscheck` and `compare` share."""

DEFAULT_BACKENDS = ("native", "cpsat", "sat")
DEFAULT_SECONDS = 60.0
