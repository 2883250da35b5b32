"""Measure each goal, and print our figure, the peer's and the ratio."""

import argparse
import importlib
import json
import pkgutil
import sys
from dataclasses import asdict

from benchmarks import goals


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(goals.__path__)]
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(names)}")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no benchmark {min(unknown)}")
    results = []
    for name in arguments.names or names:
        for result in importlib.import_module(f"benchmarks.goals.{name}").run():
            results.append(asdict(result))
            print(result, file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if arguments.json:
        print(json.dumps(results, indent=1))


main()
