"""From the bytes of a file to text with plain newlines, however the file was saved."""

import codecs
import re
from typing import NamedTuple

from cpsolve.errors import InputError, notify
from cpsolve.words import limits
from cpsolve.words.files.unpacking import FilePath, display_name, read_bytes

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"%PDF-": "a PDF document: save it as plain text",
    b"{\\rtf": "a rich-text document: save it as plain text",
    b"\xd0\xcf\x11\xe0": "a binary Office document: save it as CSV or plain text",
    b"7z\xbc\xaf": "a binary 7z archive: unpack it first",
    b"Rar!\x1a": "a binary RAR archive: unpack it first",
    b"\x28\xb5\x2f\xfd": "a binary Zstandard file: unpack it first",
}
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029")
_DOS_END_OF_FILE = "\x1a"
_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])
_SAMPLE = 2**16


class Decoded(NamedTuple):
    text: str
    encoding: str
    packing: tuple[str, ...]


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`, with every line end as a newline."""
    return decode_file(path, remedy="save it as UTF-8").text


def decode_file(
    path: FilePath, encoding: str | None = None, remedy: str = "name its encoding with --encoding"
) -> Decoded:
    """The text of a file, and how it was saved.

    `encoding` is for a file that is not plainly Unicode, so that one option can serve several
    lists. `remedy` is the advice given when the encoding is in doubt.
    """
    name = display_name(path)
    data, packing = read_bytes(path)
    for magic, what in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {what}")
    if encoding is not None:
        _check_encoding(encoding)
    encoding = _choose_encoding(data, encoding, name, remedy)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line:,}: not valid {encoding} text") from error
    if "\0" in text:
        raise _binary(name)

    # Files joined end to end have byte-order marks in the middle too.
    text = text.replace("\ufeff", "").removesuffix(_DOS_END_OF_FILE)
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    _check_line_count(text.count("\n"), name)
    return Decoded(text, encoding, packing)


def _check_line_count(count: int, name: str) -> None:
    if count > limits.MAX_LINES:
        raise InputError(f"{name} has more lines than the limit of {limits.MAX_LINES:,}")


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"unknown encoding {encoding!r}: try a name like windows-1252") from error


def _choose_encoding(data: bytes, given: str | None, name: str, remedy: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data:
        if data.count(0) == 1:  # damaged 8-bit text, which may happen to pair up as UTF-16
            raise _binary(name)
        return given or _unmarked_wide_encoding(data[:_SAMPLE], name)
    sample = data[:_SAMPLE]
    if 50 * (len(sample) - len(sample.translate(None, _CONTROL_BYTES))) > len(sample):
        raise _binary(name)
    if data.isascii():
        return given if given and "a".encode(given) == b"a" else "utf-8"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        return given or _legacy_encoding(data, error.start, name, remedy)
    if given and codecs.lookup(given).name not in ("utf-8", "utf-8-sig"):
        notify(f"{name} is valid UTF-8, so it was not read as {given}")
    return "utf-8"


def _unmarked_wide_encoding(sample: bytes, name: str) -> str:
    """UTF-16 or UTF-32 with no mark. Only the right one shows line ends, or plain ASCII."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(sample)
        except UnicodeError:
            continue
        has_lines = text.isascii() or 200 * (text.count("\n") + text.count("\r")) > len(text)
        if has_lines and not re.search(r"[\0-\x08\x0e-\x1f]", text):
            notify(f"{name} has no byte-order mark, and was read as {encoding}")
            return encoding
    raise _binary(name)


def _legacy_encoding(data: bytes, first_bad: int, name: str, remedy: str) -> str:
    from cpsolve.words.files.legacy_encodings import likely_encodings

    _check_line_count(max(data.count(b"\n"), data.count(b"\r")), name)
    start = max(data.rfind(b"\n", 0, first_bad), data.rfind(b"\r", 0, first_bad), first_bad - 30)
    example = data[max(start, 0) : first_bad + 30].strip().splitlines()[0]
    number = data.count(b"\n", 0, first_bad) + 1
    if _is_partly_utf8(data):
        raise InputError(
            f"{name}, line {number:,}: not valid UTF-8, though other lines are: "
            "the file is damaged or mixes encodings"
        )
    encodings = likely_encodings(data)
    readings = [f"{e} ({example.decode(e, 'ignore')!r})" for e in encodings[:4]]
    if len(encodings) == 1:
        notify(f"{name} is not UTF-8, and was read as {readings[0]}; if that is wrong, {remedy}")
        return encodings[0]
    doubt = f"could be {' or '.join(readings)}" if readings else "is binary or in a rare encoding"
    raise InputError(f"{name} is not UTF-8 at line {number:,}, and {doubt}: {remedy}")


def _is_partly_utf8(data: bytes) -> bool:
    """Whether more lines are valid UTF-8, beyond ASCII, than a legacy encoding gives by chance."""
    step = max(_SAMPLE, len(data) // 16)
    sample = b"\n".join(data[start : start + _SAMPLE] for start in range(0, len(data), step))
    lines = [x for x in re.split("[\r\n]", sample.decode("utf-8", "replace")) if not x.isascii()]
    return 3 * sum("\ufffd" not in line for line in lines) >= max(len(lines), 1)


def _binary(name: str) -> InputError:
    return InputError(f"{name} is a binary file, not text")
