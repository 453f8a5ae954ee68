import pytest

from cpsolve.errors import InputError
from cpsolve.patterns import Pattern, check

BRITISH = "..... .#.#. ..... .#.#. ....."


def broken(rows, style="american", **options):
    return [(fault.rule, fault.cells[:1]) for fault in check(rows.split(), style, **options)]


def messages(rows, style="american", **options):
    return [str(fault) for fault in check(rows.split(), style, **options)]


def test_each_style_accepts_its_own_pattern_and_not_the_other():
    american = "#.... ..... ..... ..... ....#"
    assert not broken(american, "american")
    assert not broken(BRITISH, "british")
    assert {rule for rule, _ in broken(american, "british")} == {"checking"}
    assert {rule for rule, _ in broken(BRITISH, "american")} == {"length"}


def test_half_turn():
    assert messages("#... .... .... ....") == [
        "symmetry: row 4, column 4 is white, but its image under a half turn, row 1, column 1, "
        "is a block"
    ]


def test_mirrors():
    assert broken("#... .... .... ...#", symmetry="mirror") == [
        *[("symmetry", ((0, 3),))] * 2,
        *[("symmetry", ((3, 0),))] * 2,
    ]
    assert not broken("#...# ..... ..... ..... #...#", symmetry="mirror")


def test_edge_rule():
    rows = "##### ..... ..... ..... #####"
    assert messages(rows) == [
        "edge: the top row has no white cell",
        "edge: the bottom row has no white cell",
    ]
    assert not messages(rows, edge_rule=False)


def test_short_runs_are_placed():
    faults = check(["..#..", ".....", ".....", ".....", "..#.."])
    assert [fault.cells for fault in faults] == [
        ((0, 0), (0, 1)),
        ((0, 3), (0, 4)),
        ((4, 0), (4, 1)),
        ((4, 3), (4, 4)),
    ]
    assert faults[1].message == "the run across from row 1, column 4 is 2 long, and a word needs 3"


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        (".#.#.#.", []),
        (".#.###.", ["checking", "unchecked"]),
        ("..###..", ["unchecked"]),
        ("##...#.", ["ends"]),
        (".#...##", ["ends"]),
        ("..#.#..", ["checking"]),
    ],
)
def test_british_rules_for_a_word(below, expected):
    word = tuple((0, column) for column in range(7))
    faults = check([".......", below], "british")
    assert [fault.rule for fault in faults if fault.cells == word] == expected


def test_connectivity():
    assert messages("...#... ...#... ...#...") == [
        "connected: the white region at row 1, column 5 is cut off from the one at row 1, column 1"
    ]
    assert messages("### ### ###", edge_rule=False) == ["connected: there is no white cell"]
    assert not messages("### #.# ###", "british", edge_rule=False)


def test_pattern_describes_itself():
    pattern = Pattern(tuple(BRITISH.split()))
    assert (pattern.blocks, pattern.word_lengths) == (4, [5] * 6)
    assert str(pattern) == BRITISH.replace(" ", "\n")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([], "no cells"), (["...", ".."], "row 2 has 2 cells"), ([".x."], "row 1 has 'x'")],
)
def test_bad_rows(rows, cause):
    with pytest.raises(InputError, match=cause):
        check(rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_grid_file_with_letters_and_a_size_line(tmp_path, encoding):
    path = tmp_path / "pattern.grid"
    text = "5 5\r\nHEART \r\n.#[ae]#.\r\n.....\r\n.#.#.\r\n.....\r\n\r\n"
    path.write_bytes(text.encode(encoding))
    assert check(path, "british") == []
    assert check(path) == check(BRITISH.split()) != []


def test_a_file_of_several_patterns_is_refused(tmp_path):
    path = tmp_path / "two.grid"
    path.write_text("...\n...\n...\n\n...\n...\n...\n")
    with pytest.raises(InputError, match="holds 2 grids"):
        check(path)


def test_published_patterns_are_valid(data):
    paths = sorted((data / "grids").glob("american-*.grid"))
    assert paths
    assert [check(path) for path in paths] == [[]] * len(paths)
