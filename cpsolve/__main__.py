import gc
import signal


def main() -> None:
    gc.set_threshold(200_000)  # modules and lists are a great many objects, and none is garbage
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback, until the command takes over
    from cpsolve.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
