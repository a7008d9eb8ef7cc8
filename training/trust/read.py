"""Read labelled figures with today's readers, and store the evidence on each with the referee's verdict.

VALID and TRAIN are what `benchmarks.corpus` lays out, TAUGHT what `benchmarks.taught` does, and GENERATED what
`training.generator` draws.
"""

import json
from collections.abc import Iterator
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
from tqdm import tqdm

from figures.draw import FIGURES, STYLES, draw
from plotlift.model.hints import Hints
from plotlift.stages.load import load
from plotlift.stages.run import run_stages
from plotlift.stages.text import open_engine
from training.choice.examples import load_referee
from training.trust.examples import Example, Examples, examples_of
from training.trust.fingerprint import fingerprint

Job = tuple[str, Path, Path | None]  # a source, a figure, and its truth

_referee, _engine = cache(load_referee), cache(open_engine)


def read(referee: Path, job: Job) -> list[Example]:
    source, path, truth = job
    try:
        picture = next(load(path.read_bytes()))
        working = run_stages(picture, Hints(), _engine(), judge=lambda picture, text, reading, hints: reading)
    except Exception as error:  # such a figure is `failed`, and never comes before the model
        tqdm.write(f"{path} was left out: {error!r}")
        return []
    return examples_of(_referee(referee), path.stem, source, working, truth and json.loads(truth.read_bytes()))


def labelled(valid: Path, train: Path, taught: Path, generated: Path) -> Iterator[Job]:
    """The readers have learned from the taught pictures, and make too few mistakes there: they do not calibrate."""
    pictured = ("picture", valid / "images"), ("taught", taught / "images")
    for source, folder in (*pictured, ("vector", valid / "vector"), ("vector", train / "vector")):
        yield from (
            (source, path, folder.with_name("truth") / f"{path.stem}.json") for path in sorted(folder.iterdir())
        )
    pictures = sorted(path for path in generated.iterdir() if path.suffix in (".png", ".jpg"))
    yield from (("generated", path, path.with_suffix(".json")) for path in pictures)


def described(folder: Path) -> Iterator[Job]:
    """The tests hold their readings to the values, so they count as right. The shipped ones weigh most."""
    for name, style in STYLES.items():
        (folder / name).mkdir()
        source = "described" if name == "shipped" else "generated"
        yield from ((source, draw(figure, style, folder / name)[0], None) for figure in FIGURES)


@click.command(help=__doc__)
@click.argument("valid", type=click.Path(exists=True, path_type=Path))
@click.argument("train", type=click.Path(exists=True, path_type=Path))
@click.argument("taught", type=click.Path(exists=True, path_type=Path))
@click.argument("generated", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--referee", type=click.Path(exists=True, path_type=Path), default="../shared/bench/score.py")
@click.option("--jobs", type=int, help="Worker processes; by default one a core.")
def main(valid: Path, train: Path, taught: Path, generated: Path, out: Path, referee: Path, jobs: int | None) -> None:
    with TemporaryDirectory() as folder, Pool(jobs) as pool:
        todo = [*labelled(valid, train, taught, generated), *described(Path(folder))]
        found = [each for own in tqdm(pool.imap(partial(read, referee), todo), total=len(todo)) for each in own]
    out.write_bytes(msgspec.json.encode(Examples(fingerprint(), found)))


if __name__ == "__main__":
    main()
