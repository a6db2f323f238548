"""The `abandekit` program."""

import gc
import signal
import sys

INTERRUPTED = 130


def _end(number: int, frame: object) -> None:
    """Unwind as Ctrl-C does, so that temporary files are removed and workers stopped."""
    sys.exit(128 + number)


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and under nohup it is to stay ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _end)
    try:
        # Loading makes many objects and no garbage; collecting meanwhile would only slow the start.
        gc.disable()
        from abandekit.cli.app import build_app

        app = build_app(sys.argv[1:2])
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        # typer would expand every argument, tags and results too; cli/options.py does it for paths alone.
        app(prog_name="abandekit", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        # Nor is there any point in collecting on the way out.
        gc.freeze()


if __name__ == "__main__":
    main()
