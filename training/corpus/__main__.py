"""Make checked truth for the corpus. training/corpus/README.md is the guide."""

import argparse
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from training.corpus import show, store
from training.corpus.figure import Table, drafted
from training.corpus.page import Rect, inside, load_page
from training.corpus.truth import problem_of, truth_of

PARTS = {"t": "test", "v": "valid", "r": "train"}


def names_of(words: list[str]) -> list[str]:
    """A figure goes by its name, or by its place in the draw: t7, v12, r3, t1-5."""
    names = []
    for word in words:
        if short := re.fullmatch(r"([tvr])(\d+)(?:-[tvr]?(\d+))?", word):
            names += store.drawn(PARTS[short[1]])[int(short[2]) - 1 : int(short[3] or short[2])]
        elif word in store.sources(store.corpus()):
            names.append(word)
        else:
            sys.exit(f"no such figure: {word}")
    return names


def short_name(name: str) -> str:
    part = store.source_of(name)["part"]
    letter = next(letter for letter in PARTS if PARTS[letter] == part)
    return f"{letter}{store.drawn(part).index(name) + 1}"


def patch_path(name: str) -> Path:
    return store.work("labels", store.source_of(name)["part"], f"{name}.py")


def patch_of(name: str) -> str:
    return patch_path(name).read_text("utf-8") if patch_path(name).exists() else ""


def view_path(name: str, suffix: str = "", region: Rect | None = None) -> Path:
    corner = f"-{region[0]:.0f}-{region[1]:.0f}" if region else ""
    return store.work("views", f"{short_name(name)}{suffix}{corner}.png")


def show_figure(name: str, region: Rect | None = None) -> None:
    figure, patch = drafted(name), patch_of(name)
    figure.apply(patch)
    truth = truth_of(figure)
    path = show.draw_truth(figure, truth, region).save(view_path(name, "", region))
    state = "done" if store.finished(name) else figure.status
    print(f"== {short_name(name)} [{state}] {path}" + f" {len(figure.page.images)} embedded" * bool(figure.page.images))
    if not region:
        print(*show.list_truth(figure, truth), sep="\n")
        if not patch:
            print(*show.list_groups(figure.page, None, 16 if figure.status == "ok" else 40, 6), sep="\n")


def finish(name: str, patch: str, quiet: bool = False) -> None:
    """Keep the patch and its truth, if it runs and leaves a whole figure."""
    figure = drafted(name)
    patch_path(name).write_text(patch, "utf-8")
    for aside in (False, True):
        store.truth_path(name, aside).unlink(missing_ok=True)
    figure.apply(patch)
    truth = truth_of(figure)
    if "aside" not in truth:
        for number, panel in figure.panels.items():
            if not isinstance(panel, Table) and problem_of(panel) and panel.box not in figure.unlabelled:
                raise ValueError(f"p{number} {problem_of(panel)}: set it, or drop the panel")
        if all(series.get("optional") for panel in truth["panels"] for series in panel["series"]):
            raise ValueError("no series is required: add one, or call aside()")
    store.save(name, truth)
    if quiet or "aside" in truth:
        print(f"== {short_name(name)} done", truth.get("aside", ""))
    else:
        print(f"== {short_name(name)} done {show.draw_truth(figure, truth, None).save(view_path(name))}")
        print(*show.list_truth(figure, truth), sep="\n")


def show_paths(name: str, region: Rect | None) -> None:
    page = load_page(name)
    print(f"== {short_name(name)} {show.draw_groups(page, region, 70).save(view_path(name, '-paths', region))}")
    print(*show.list_groups(page, region, 70, 14 if region else 8), sep="\n")
    words = [(text, (b[0] + b[2]) / 2, (b[1] + b[3]) / 2) for text, b, _ in page.words]
    print("words:", *[f"{t!r}@{x:.0f},{y:.0f}" for t, x, y in words if not region or inside((x, y), region)][:150])


def show_plain(name: str, region: Rect | None) -> None:
    print(show.Canvas(load_page(name), region, 0).save(view_path(name, "-plain", region)))


def claim(part: str, count: int) -> list[str]:
    """The next figures that no other labeller has taken."""
    names = []
    for name in store.drawn(part):
        if len(names) < count and not store.finished(name):
            try:
                store.work("claims", name).touch(exist_ok=False)
            except FileExistsError:
                continue
            names.append(name)
    return names


def status(part: str) -> None:
    left = [name for name in store.drawn(part) if not store.finished(name)]
    aside = sum(store.truth_path(name, aside=True).exists() for name in store.drawn(part))
    print(f"{part}: {len(store.drawn(part)) - len(left)} done ({aside} set aside), {len(left)} left")
    for title, taken in (("taken", True), ("free", False)):
        print(f"{title}:", *(short_name(name) for name in left if store.work("claims", name).exists() == taken))


def attempt(action: Callable, name: str, *more: object) -> bool:
    """One figure's fault stops no other."""
    try:
        action(name, *more)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((f for f in frames if f.filename == "patch"), frames[-1])
        print(f"== {short_name(name)} FAILED at {Path(frame.filename).name} line {frame.lineno}: {error!r}")
        return False
    return True


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="label", description=__doc__)
    commands = ["next", "show", "plain", "paths", "ok", "apply", "patch", "status", "pack", "unpack"]
    parser.add_argument("command", choices=commands)
    parser.add_argument("words", nargs="*", help="figures, each perhaps as NAME:left,top,right,bottom; or a part")
    args = parser.parse_args(arguments)
    command, words, jobs = args.command, args.words, []
    if command == "status":
        for part in words or store.COUNTS:
            status(part)
    elif command == "pack":
        print(*(store.pack(part) for part in words or store.COUNTS))
    elif command == "unpack":
        print(len(store.unpack(words[0], Path(words[1]))), "charts")
    elif command == "next":
        jobs = [(show_figure, name) for name in claim(words[0], int(words[1]) if words[1:] else 4)]
    elif command == "ok":
        jobs = [(finish, name, patch_of(name), True) for name in names_of(words)]
    elif command == "patch":
        print(*(f"== {short_name(name)}\n{patch_of(name)}" for name in names_of(words)), sep="")
    elif command == "apply":
        for word, more, text in re.findall(r"^== *(\S+?) *(\+?) *\n(.*?)(?=^==|\Z)", sys.stdin.read(), re.M | re.S):
            jobs += [(finish, name, patch_of(name) * bool(more) + text, not text.strip()) for name in names_of([word])]
    else:
        action = {"show": show_figure, "paths": show_paths, "plain": show_plain}[command]
        for word, _, box in (word.partition(":") for word in words):
            jobs += [(action, name, tuple(map(float, box.split(","))) if box else None) for name in names_of([word])]
    return sum(not attempt(*job) for job in jobs)


if __name__ == "__main__":
    sys.exit(main())
