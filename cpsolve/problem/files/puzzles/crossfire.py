"""CrossFire's .cfp: XML, with a line of the GRID element to a row."""

from cpsolve.errors import InputError
from cpsolve.problem.files.puzzles.puzzle import Puzzle, spelt_out

_MAX_DEPTH = 20


def read(text: str) -> Puzzle:
    from xml.parsers import expat

    document = _Document()
    parser = expat.ParserCreate()
    parser.StartElementHandler = document.start
    parser.EndElementHandler = document.end
    parser.CharacterDataHandler = document.add_text
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {error}") from None
    if len(document.widths) != 1:
        raise InputError(f"a CrossFire file has one GRID, and this has {len(document.widths)}")
    (width,) = document.widths
    if not (width.isdecimal() and len(width) < 10):
        raise InputError("its GRID gives no width")
    lines = "".join(document.grid_text).split()
    return Puzzle(spelt_out(lines, document.rebuses, int(width)), blocks=(".",), opens=("-",))


class _Document:
    """Keeps what matters as the parser passes, so that no tree is built."""

    def __init__(self) -> None:
        self.widths: list[str] = []
        self.grid_text: list[str] = []
        self.rebuses: dict[str, str] = {}
        self._path: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag)
        if self._path[0] != "CROSSFIRE":
            raise InputError("this is a web page or XML, but not a CrossFire file")
        if len(self._path) > _MAX_DEPTH:
            raise InputError(f"it is nested deeper than the limit of {_MAX_DEPTH}")
        if tag == "GRID":
            self.widths.append(attributes.get("width", ""))
        elif tag == "REBUS":
            self.rebuses[attributes.get("input", "")] = attributes.get("letters", "")

    def end(self, _tag: str) -> None:
        self._path.pop()

    def add_text(self, text: str) -> None:
        if self._path[-1:] == ["GRID"]:
            self.grid_text.append(text)


def _refuse_doctype(*_: object) -> None:
    raise InputError("a web page, or XML with a DOCTYPE or entities, is not read")
