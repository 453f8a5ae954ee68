"""What an .aff file says about the stems of its dictionary."""

import pytest
from support import succeeds

MARKS = "FORBIDDENWORD {}\nNEEDAFFIX {}\nONLYINCOMPOUND {}\n"


@pytest.fixture
def dictionary(tmp_path):
    def saved(affixes, entries, encoding="utf-8"):
        entries = entries.split()
        (tmp_path / "xx.aff").write_bytes(affixes.encode(encoding))
        (tmp_path / "xx.dic").write_bytes("\n".join([str(len(entries)), *entries]).encode(encoding))
        return tmp_path / "xx.dic"

    return saved


def test_non_words_fill_no_square(load, dictionary):
    path = dictionary(MARKS.format(*"FNC"), "bat ore bow are ted wed/F libr/N geo/C")
    assert succeeds("count", 3, "--words", path) == "0\n"
    loaded = load(path)
    assert loaded.words == "bat ore bow are ted"
    assert {
        why: skipped.examples for why, skipped in loaded.lexicon.reports[0].skipped.items()
    } == {
        "title or header": [(1, "8")],
        "forbidden by the .aff": [(7, "wed")],
        "needs an affix": [(8, "libr")],
        "only in compounds": [(9, "geo")],
    }


@pytest.mark.parametrize(
    ("affixes", "entries"),
    [
        (MARKS.format(*"FNC"), "cat/fS wed/SF libr/NS geo/C"),
        ("\ufeffPSEUDOROOT N\r\n# NEEDAFFIX S\r\n", "cat/S libr/N"),
        ("FLAG long\n" + MARKS.format("Fw", "Na", "Cx"), "cat/AFwB wed/AaFw libr/Na geo/CxZb"),
        ("FLAG num\n" + MARKS.format(1, 20, 300), "cat/11,200,30 wed/5,1 libr/20 geo/300,2"),
        ("FLAG UTF-8\n" + MARKS.format(*"éñç"), "cat/èà wed/àé libr/ñ geo/ç"),
        ("AF 3\nAF S # 1\nAF SF # 2\nAF N\n" + MARKS.format(*"FN1"), "cat/1 wed/2 libr/3"),
        (MARKS.format(*"FNC"), "cat/N cat/C cat wed/F wed/S"),
        (MARKS.format(*"FNC"), "Cat/F cat/S"),
    ],
    ids=["plain", "old name", "long", "num", "unicode", "aliases", "homonyms", "case"],
)
def test_flags_however_they_are_written(load, dictionary, affixes, entries):
    assert load(dictionary(affixes, entries)).words == "cat"


def test_flags_in_a_legacy_encoding(load, dictionary):
    path = dictionary("SET ISO8859-1\nNEEDAFFIX ¤\n", "år/§ båt/¤", "latin-1")
    assert load(path).words == "år"


def test_words_are_spelt_as_the_affix_file_says(load, dictionary):
    path = dictionary("SET UTF-8\nICONV 1\nICONV ij ĳ\nOCONV 1\nOCONV ĳ ij\n", "bĳ ĳs zĳ ĳl")
    flags = ["--digraphs", "ij", "--kind", "symmetric", "--row", "1=.ij"]
    assert succeeds("count", 2, "--words", path, *flags) == "4\n"
    path = dictionary("OCONV 3\nOCONV a b\nOCONV ab c\nOCONV b a\n", "aab ba")
    assert load(path).words == "bc ab"


def test_the_extensions_may_differ_in_case(load, dictionary):
    path = dictionary("NEEDAFFIX N\n", "cat libr/N")
    assert load(path.rename(path.with_suffix(".DIC"))).words == "cat"


def test_a_missing_affix_file_earns_a_notice(read):
    assert "no .aff" in read("2\ncat/S\nwed/F\n", "alone.dic").notices
