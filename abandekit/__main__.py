"""The `abandekit` program."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        # Loading makes many objects and no garbage; collecting meanwhile would only slow the start.
        gc.disable()
        from abandekit.cli.app import build_app

        app = build_app(sys.argv[1:2])
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        app(prog_name="abandekit")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        # Nor is there any point in collecting on the way out.
        gc.freeze()


if __name__ == "__main__":
    main()
