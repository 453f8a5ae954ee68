"""Which encoding a file is in when it is not Unicode.

General detectors model running text, and often misjudge word lists. The test here suits lists:
under the right encoding, the letters outside ASCII are those of one language, in about their usual
order of frequency. East Asian encodings, which it cannot judge, are left to charset-normalizer.
"""

import math
import re
import unicodedata
from collections import Counter

# Each language's letters outside ASCII, roughly commonest first.
_WESTERN = (
    "éèêàçâîïôûùëœü",  # French
    "äüößé",  # German
    "äöåé",  # Swedish, Finnish
    "øæåé",  # Danish, Norwegian
    "áíóéñúü",  # Spanish
    "ãçáíéóêõúâôà",  # Portuguese
    "àèòìùé",  # Italian
    "éàíèóçòïúü",  # Catalan
    "ëéïèöêü",  # Dutch
    "ðáíóæöúþéý",  # Icelandic
    "äõüöšž",  # Estonian
    "éèñêâçöüôáïäûóíåàîëø",  # the loanwords of English
)
_CENTRAL = (
    "łąężóśćńź",  # Polish
    "íáěýřčéšžůúňťďó",  # Czech
    "áíýčéšžúťľôňóďäĺŕ",  # Slovak
    "éáóöőíüúű",  # Hungarian
    "čšžćđ",  # Croatian, Slovene
    "ăţşîâ",  # Romanian
)
_BALTIC = ("šėųžįąūčę", "āēīšūņļžķģč")
_CYRILLIC = (
    "оаеинтрсвлкпмудяыьзбгйчюхжшцщфэёъ",  # Russian
    "оаниівтерскмлудпязьбгчйюхцжшєїщфґ",  # Ukrainian
    "аеиотнрвслкпдмзяъубчгщжцшхйфюь",  # Bulgarian
)
_GREEK = ("αοτειρνσπμκυλςηάέίόδγωήύχθφώβξζψϊΐϋΰ",)
_LANGUAGES = {
    "windows-1252": _WESTERN,
    "iso-8859-15": _WESTERN,
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
    "windows-1250": _CENTRAL,
    "iso-8859-2": _CENTRAL,
    "windows-1254": ("ıüşçğöâîû",),
    "windows-1257": _BALTIC,
}
_OTHER_SCRIPTS = {
    "windows-1251": _CYRILLIC,
    "koi8-u": _CYRILLIC,
    "cp866": _CYRILLIC,
    "iso-8859-5": _CYRILLIC,
    "iso-8859-7": _GREEK,
    "windows-1253": _GREEK,
    "windows-1255": ("יותמהלרנשבאקכםדפעחסןגטצזךףץ",),
    "windows-1256": ("اليمونرتبةعدسفهكقأحجشطصخىإزضذثئغءظؤآ",),
    "cp874": ("านรอกเง่มย้ลวดัทีตสิบะปคหแพขจุไช็ใืูโผำ์ึศถซธษณภญฟฉฐฝฮฤฎฏฑฆฒฬฌ๊๋ๆฯ",),
}
_EAST_ASIAN = ["cp932", "euc_jp", "gb18030", "big5", "euc_kr"]
_PUNCTUATION = "’‘“”„–—…«»°€£©®·\u00a0"

# Costs are negative logarithms of probabilities.
_PUNCTUATION_COST = 5.0
_FOREIGN_LETTER_COST = 8.0
_NONSENSE_COST = 12.0
_WESTERN_HEAD_START = 4.0  # most legacy files are Windows-1252 or its subset, Latin-1
_CLEAR_LEAD = 3.0
_WORST_MEAN_COST = 4.0  # dearer than this, the text is in none of the languages above
_TOO_MANY_LINES_FOR_CHANCE = 10  # to be valid, every line must pair up its bytes
_SAMPLE = 2**17


def likely_encodings(data: bytes) -> list[str]:
    """The encodings that fit, best first. The evidence is clear if there is exactly one."""
    sample = _sample(data)
    east_asian = _east_asian(sample)
    if east_asian and sample.count(b"\n") >= _TOO_MANY_LINES_FOR_CHANCE:
        return east_asian
    return _single_byte(sample) + east_asian


def _single_byte(sample: bytes) -> list[str]:
    counts = Counter(re.sub(rb"[\x00-\x7f]+", b"", sample))
    after_lower_case = Counter(b"".join(re.findall(rb"(?<=[a-z])[\x80-\xff]", sample)))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    candidates = _OTHER_SCRIPTS if 2 * in_runs > counts.total() else _LANGUAGES

    readings: dict[str, tuple[float, str]] = {}
    for encoding, languages in candidates.items():
        try:
            characters = bytes(counts).decode(encoding)
        except UnicodeError:
            continue
        cost = min(_cost(characters, counts, after_lower_case, letters) for letters in languages)
        if encoding == "windows-1252":
            cost -= _WESTERN_HEAD_START
        # Encodings that agree on this file are one reading, under the first one's name.
        earlier_cost, name = readings.get(characters, (cost, encoding))
        readings[characters] = (min(cost, earlier_cost), name)

    ranked = sorted(readings.values())
    marks = sum(n for byte, n in counts.items() if _is_western_punctuation(byte))
    if ranked and ranked[0][0] <= _WORST_MEAN_COST * (counts.total() + marks):
        return [name for cost, name in ranked if cost < ranked[0][0] + _CLEAR_LEAD]
    return []


def _sample(data: bytes) -> bytes:
    """Lines with bytes outside ASCII, from all over the file: a sorted list starts untypically."""
    lines = [line for line in data.splitlines() if not line.isascii()]
    step = 1 + sum(map(len, lines)) // _SAMPLE
    return b"\n".join(lines[::step])[: 4 * _SAMPLE]


def _cost(characters: str, counts: Counter[int], after_lower: Counter[int], letters: str) -> float:
    weights = {letter: 1 / (place + 3) for place, letter in enumerate(letters)}
    whole = sum(weights.values())
    total = 0.0
    for character, (byte, count) in zip(characters, counts.items(), strict=True):
        letter = "ı" if character == "İ" else character.lower()
        if letter in weights:
            total += count * math.log(whole / weights[letter])
        elif character in _PUNCTUATION:
            total += count * _PUNCTUATION_COST
        else:
            total += count * (_FOREIGN_LETTER_COST if letter.isalpha() else _NONSENSE_COST)
        if character.isupper():
            total += after_lower[byte] * _NONSENSE_COST
    return total


def _is_western_punctuation(byte: int) -> bool:
    return bytes([byte]).decode("windows-1252", "replace") in _PUNCTUATION


def _east_asian(sample: bytes) -> list[str]:
    possible = [encoding for encoding in _EAST_ASIAN if _gives_wide_words(sample, encoding)]
    if not possible:
        return []
    import charset_normalizer

    matches = charset_normalizer.from_bytes(sample, cp_isolation=possible)
    recognised = [match.encoding for match in matches if match.coherence]
    return recognised or [match.encoding for match in matches] or possible


def _gives_wide_words(sample: bytes, encoding: str) -> bool:
    try:
        text = sample.decode(encoding)
    except UnicodeError:
        return False
    widths = Counter(unicodedata.east_asian_width(c) for c in text if not c.isascii())
    inside_latin_words = len(re.findall(r"[a-zA-Z][^\0-\x7f]|[^\0-\x7f][a-zA-Z]", text))
    return 10 * (widths["W"] + widths["F"] - inside_latin_words) > 8 * widths.total()
