import pytest
from small_lists import ONE_DOUBLE, THREES
from support import cli, refusal, write_words

import cpsolve
from cpsolve.checking import fill_files


@pytest.mark.parametrize("format", ["text", "line", "jsonl", "csv"])
@pytest.mark.parametrize(
    "shape",
    [
        3,
        (1, 3),
        (3, 1),
        cpsolve.Grid([[(0, 0), (0, 1), (0, 2)], [(0, 2), (1, 2), (2, 2)]]),
        cpsolve.Grid(["abc", "cde"]),
    ],
)
def test_every_format_reads_back(tmp_path, shape, format):
    problem = cpsolve.Problem(shape, THREES, kind="any")
    cpsolve.write(cpsolve.solve(problem), tmp_path / "fills", format)
    assert cpsolve.verify(problem, tmp_path / "fills") == cpsolve.Verification(
        cpsolve.count(problem), ()
    )


def test_a_large_file_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(fill_files, "_LARGE_FILE_BYTES", 10)
    monkeypatch.setattr(fill_files, "read_bytes", None)
    (tmp_path / "fills").write_bytes(b"\xef\xbb\xbfabc def ghi\r\nabc def ghi\r\n")
    faults = cpsolve.verify(cpsolve.square(3, ONE_DOUBLE), tmp_path / "fills").faults
    assert [fault.line for fault in faults] == [2]


def test_the_output_of_best_reads_back(tmp_path):
    problem = cpsolve.square(3)
    cpsolve.write(cpsolve.best(problem, limit=3), tmp_path / "fills", "text")
    assert cpsolve.verify(problem, tmp_path / "fills") == cpsolve.Verification(3, ())


def test_each_fault_has_its_line_slot_and_rule(tmp_path):
    words = write_words(tmp_path / "words.txt", [*ONE_DOUBLE, "aaa"])
    fills = "ABC DEF GHI\r\n\r\nabc def ghx\r\nadg beh cfi\r\nabc def\r\naaa aaa aaa\r\n"
    result = cli("verify", 3, "--words", words, "--fills", "-", "--row", "2=.[ae].", stdin=fills)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "standard input, line 3: breaks the rule that row 3 is a word: 'ghx' is not in the list",
        "standard input, line 3: breaks the rule that column 3 is a word: 'cfx' is not in the list",
        "standard input, line 4: repeats the fill on line 1, perhaps in another orientation",
        "standard input, line 5: a fill has 3 rows, and this has 2",
        "standard input, line 6: breaks the rule that all words are distinct: 'aaa' is in row 1 "
        "and row 2 and row 3 and column 1 and column 2 and column 3",
    ]


def test_a_spreadsheet_s_csv_and_json_whose_words_disagree(tmp_path):
    problem = cpsolve.square(3, ONE_DOUBLE)
    file = tmp_path / "fills"
    header = '"row 1";"row 2";"row 3";"column 1";"column 2";"column 3"'
    file.write_text(
        f"{header}\nabc;def;ghi;adg;beh;cfi\n;;;;;\nabc;def;ghi;adg;beh;cfx\n", "utf-16"
    )
    assert cpsolve.verify(problem, file).faults == ((4, "its words disagree at row 3 column 3"),)
    file.write_text('{"rows": ["abc", "def", "ghi"]}\n{"rows": ["abc", "de')
    assert [fault.line for fault in cpsolve.verify(problem, file).faults] == [2]


def test_csv_columns_go_by_their_names(tmp_path):
    problem, file = cpsolve.square(3, ONE_DOUBLE), tmp_path / "fills"
    header = "Notes,Column 1,column 2,column 3,row 1,row 2,row 3,"
    file.write_text(f"sep=,\nMy squares,,\n\n{header}\nnice,adg,beh,cfi,abc,def,ghi,\n")
    assert cpsolve.verify(problem, file) == cpsolve.Verification(1, ())
    file.write_text("row 1,row 2,row 3\nabc,def,ghi\n")
    with pytest.raises(cpsolve.InputError, match="no column 'column 1'"):
        cpsolve.verify(problem, file)


def test_standard_input_cannot_be_both_the_words_and_the_fills():
    assert "only once" in refusal("verify", 3, "--words", "-", "--fills", "-", stdin="x y z")
