"""The `abandekit` program."""

import gc
import signal
import sys

INTERRUPTED = 130


def _end(number: int, frame: object) -> None:
    """Handle a termination signal by raising SystemExit, so that temporary files are removed and workers are stopped."""
    sys.exit(128 + number)


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP. Under nohup the signal is ignored, and must stay ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _end)
    try:
        # Importing creates many objects but no garbage, so garbage collection would only slow the start.
        gc.disable()
        from abandekit.cli.app import build_app

        app = build_app(sys.argv[1:2])
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        # On Windows typer would expand wildcards in every argument. cli/wildcards.py expands only the paths.
        app(prog_name="abandekit", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        # This spares the garbage collection that Python runs when it exits.
        gc.freeze()


if __name__ == "__main__":
    main()
