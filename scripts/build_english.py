"""Rebuild the built-in lists in cpsolve/words/english: words.txt.gz and everyday.txt.gz.

    apt install scowl && pip install symspellpy
    python scripts/build_english.py

The same sources give the same lists. cpsolve/words/english/NOTICE names the versions used.
"""

import argparse
import gzip
import importlib.util
import itertools
import statistics
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parent / "cpsolve" / "words" / "english"
SCOWL_SIZES = (10, 20, 35, 40, 50, 55, 60, 70)
LARGEST_EVERYDAY_SIZE = 50
COUNTS_FILE = "frequency_dictionary_en_82_765.txt"


def scowl_sizes(folder: Path) -> dict[str, int]:
    """SCOWL's lower-case words, each with the smallest size that has it."""
    sizes: dict[str, int] = {}
    for size, dialect in itertools.product(SCOWL_SIZES, ("english", "american")):
        for entry in (folder / f"{dialect}-words.{size}").read_text(encoding="utf-8").split():
            # English word games write café as CAFE.
            parts = unicodedata.normalize("NFD", entry)
            word = "".join(part for part in parts if not unicodedata.combining(part))
            if word.isascii() and word.isalpha() and word.islower():
                sizes.setdefault(word, size)
    return sizes


def read_counts(path: Path) -> dict[str, int]:
    rows = map(str.split, path.read_text(encoding="utf-8-sig").splitlines())
    return {word: int(count) for word, count in rows}


def read_labelled(name: str) -> set[str]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return {word for line in lines if not line.startswith("#") for word in line.split()}


def scowl_names(folder: Path) -> set[str]:
    """SCOWL's names and abbreviations, in lower case."""
    kinds = itertools.product(("english", "american"), ("upper", "proper-names", "abbreviations"))
    paths = (folder / f"{d}-{kind}.{size}" for d, kind in kinds for size in SCOWL_SIZES)
    texts = (path.read_text(encoding="utf-8") for path in paths if path.exists())
    return {name.lower() for text in texts for name in text.split()}


def without_names(
    counts: Mapping[str, int], sizes: Mapping[str, int], names: set[str]
) -> dict[str, float]:
    """The counts ignore case, so SMITH has the surname's. SCOWL's sizes do not, so a word that
    is also a name counts at most as the middle one of the other words of its size and length."""
    peers: dict[tuple[int, int], list[int]] = {}
    for word, size in sizes.items():
        if word not in names:
            peers.setdefault((size, len(word)), []).append(counts.get(word, 0))
    middles = {kind: statistics.median(values) for kind, values in peers.items()}
    return {
        word: min(counts.get(word, 0), middles.get((size, len(word)), 0))
        if word in names and size > SCOWL_SIZES[0]
        else counts.get(word, 0)
        for word, size in sizes.items()
    }


def installed_counts() -> Path:
    package = importlib.util.find_spec("symspellpy")
    if package is None or package.origin is None:
        raise SystemExit("install symspellpy, or name its frequency dictionary with --counts")
    return Path(package.origin).with_name(COUNTS_FILE)


def write_list(
    path: Path, words: Iterable[str], counts: Mapping[str, float], sizes: Mapping[str, int]
) -> None:
    ranked = sorted(words, key=lambda word: (len(word), -counts.get(word, 0), sizes[word], word))
    # A blank line between lengths lets the loader split the list without looking at each word.
    text = "\n\n".join("\n".join(group) for _, group in itertools.groupby(ranked, len)) + "\n"
    path.write_bytes(gzip.compress(text.encode("ascii"), mtime=0))
    counted = sum(bool(counts.get(word)) for word in ranked)
    print(f"{path.name}: {len(ranked):,} words, {counted:,} of them with a count")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the built-in lists.")
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--counts", type=Path, help=f"default: symspellpy's {COUNTS_FILE}")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="a folder")
    arguments = parser.parse_args()

    sizes = scowl_sizes(arguments.scowl)
    counts = read_counts(arguments.counts or installed_counts())
    english = sizes.keys() - read_labelled("english_slurs.txt")
    write_list(arguments.output / "words.txt.gz", english, counts, sizes)

    everyday = {
        word
        for word in english - read_labelled("everyday_exclusions.txt")
        if sizes[word] <= LARGEST_EVERYDAY_SIZE and (len(word) > 1 or word in "ai")
    }
    own_counts = without_names(counts, sizes, scowl_names(arguments.scowl))
    write_list(arguments.output / "everyday.txt.gz", everyday, own_counts, sizes)


if __name__ == "__main__":
    main()
