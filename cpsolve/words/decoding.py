"""From the bytes of a file to text with plain newlines, however the file was saved."""

import codecs
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.words import limits
from cpsolve.words.unpacking import FilePath, display_name, read_bytes

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029")
_SAMPLE = 2**16


class Decoded(NamedTuple):
    text: str
    encoding: str
    packing: tuple[str, ...]


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`, with every line end as a newline."""
    return decode_file(path).text


def decode_file(path: FilePath) -> Decoded:
    """The text of a file, and how it was saved."""
    name = display_name(path)
    data, packing = read_bytes(path)
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:_SAMPLE]:
        raise InputError(f"{name} is a binary file, not text")
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise InputError(f"{name} is not valid {encoding}: save it as UTF-8") from error
    text = text.replace("\ufeff", "")
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    if text.count("\n") > limits.MAX_LINES:
        raise InputError(f"{name} has more lines than the limit of {limits.MAX_LINES:,}")
    return Decoded(text, encoding, packing)
