"""Draw random charts with their truth: python -m training.generator OUT --count 100 --seed 1."""

import argparse
import json
import logging
from pathlib import Path

from plotlift.output.record import RECORD_FILE
from training.generator.figures import generate
from training.generator.kinds import KINDS
from training.generator.programs import PROGRAMS


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.generator", description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, help="default: all that are installed")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--replot", type=Path, help="a folder that plotlift digitize wrote, for the kind replotted")
    parser.add_argument("--pdf", action="store_true", help="also write each figure as a vector file")
    parser.add_argument("--verbose", action="store_true", help="say why a figure had to be drawn again")
    args = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO if args.verbose else logging.WARNING)
    programs = [name for name in args.programs or PROGRAMS if PROGRAMS[name].is_installed()]
    if absent := [name for name in args.programs or PROGRAMS if name not in programs]:
        if args.programs:
            parser.error(f"not installed: {', '.join(absent)}")
        logging.warning("not installed, so left out: %s", ", ".join(absent))
    if not any(PROGRAMS[name].kinds.intersection(args.kinds) for name in programs):
        parser.error(f"{', '.join(programs)} cannot draw {', '.join(args.kinds)}")
    readings = sorted(args.replot.glob(f"*/{RECORD_FILE}")) if args.replot else []
    if not readings and (args.replot or args.kinds == ["replotted"]):
        parser.error("--replot must name a folder of readings")
    args.out.mkdir(parents=True, exist_ok=True)
    for figure in generate(args.seed, range(args.count), programs, args.kinds, args.pdf, readings):
        path = args.out / figure.name
        path.with_suffix(figure.suffix).write_bytes(figure.picture)
        if figure.pdf:
            path.with_suffix(".pdf").write_bytes(figure.pdf)
        # Last and in one step, so that a folder can be read while it fills.
        path.with_suffix(".part").write_text(json.dumps(figure.truth, separators=(",", ":"), allow_nan=False))
        path.with_suffix(".part").replace(path.with_suffix(".json"))


if __name__ == "__main__":
    main()
