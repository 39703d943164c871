"""`python -m cliworker.testing.pins FILE...`"""

import argparse
import sys
from pathlib import Path

from cliworker.testing.pins._install import install
from cliworker.testing.pins._pin import PinError, read


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m cliworker.testing.pins",
        description="Install the missing pins into $CLIWORKER_PINS, or else the user's cache.",
    )
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a pins.toml")
    try:
        for pin in [pin for file in parser.parse_args().files for pin in read(file).values()]:
            if not pin.installed:
                print(f"Installing {pin.name} into {pin.folder}", flush=True)
                install(pin)
    except PinError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
