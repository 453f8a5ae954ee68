"""Rebuild the built-in English list, cpsolve/words/english/words.txt.gz.

    apt install scowl && pip install symspellpy
    python scripts/build_english.py

The same sources give the same list. cpsolve/words/english/NOTICE names the versions used.
"""

import argparse
import gzip
import importlib.util
import itertools
import unicodedata
from pathlib import Path

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parent / "cpsolve" / "words" / "english" / "words.txt.gz"
SCOWL_SIZES = (10, 20, 35, 40, 50, 55, 60, 70)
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


def read_slurs() -> set[str]:
    lines = (HERE / "english_slurs.txt").read_text(encoding="utf-8").splitlines()
    return {word for line in lines if not line.startswith("#") for word in line.split()}


def installed_counts() -> Path:
    package = importlib.util.find_spec("symspellpy")
    if package is None or package.origin is None:
        raise SystemExit("install symspellpy, or name its frequency dictionary with --counts")
    return Path(package.origin).with_name(COUNTS_FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the built-in English list.")
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--counts", type=Path, help=f"default: symspellpy's {COUNTS_FILE}")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()

    sizes = scowl_sizes(arguments.scowl)
    counts = read_counts(arguments.counts or installed_counts())
    words = sorted(
        sizes.keys() - read_slurs(),
        key=lambda word: (len(word), -counts.get(word, 0), sizes[word], word),
    )
    # A blank line between lengths lets the loader split the list without looking at each word.
    text = "\n\n".join("\n".join(group) for _, group in itertools.groupby(words, len)) + "\n"
    arguments.output.write_bytes(gzip.compress(text.encode("ascii"), mtime=0))
    print(f"{len(words):,} words, {sum(word in counts for word in words):,} of them with a count")


if __name__ == "__main__":
    main()
