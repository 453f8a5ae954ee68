import csv
import io
import json

import pytest
from small_lists import ONE_DOUBLE, THREES

import cpsolve


def written(fills, format):
    out = io.BytesIO()
    cpsolve.write(fills, out, format)
    return out.getvalue().decode()


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "a b c\nd e f\ng h i\n\n"),
        ("line", "abc def ghi\n"),
        (
            "jsonl",
            '{"rows": ["abc", "def", "ghi"], '
            '"words": ["abc", "def", "ghi", "adg", "beh", "cfi"]}\n',
        ),
        ("csv", "row 1,row 2,row 3,column 1,column 2,column 3\nabc,def,ghi,adg,beh,cfi\n"),
    ],
)
def test_the_formats_are_pinned(format, expected):
    assert written(cpsolve.solve(cpsolve.square(3, ONE_DOUBLE)), format) == expected


RESPELLINGS = {
    "plain": {},
    "greek": {"a": "α", "e": "ε"},
    "wide": {"t": "中"},
    "combining": {"e": "n̈"},
}


@pytest.mark.parametrize("respelling", RESPELLINGS)
@pytest.mark.parametrize("kind", ["any", "symmetric"])
@pytest.mark.parametrize("format", ["text", "line", "jsonl", "csv"])
def test_batches_come_out_as_single_fills_do(format, kind, respelling):
    words = [
        word.translate(str.maketrans(RESPELLINGS[respelling]))
        for word in cpsolve.load_words().top(150).of_length(3)
    ]
    problem = cpsolve.square(3, words, kind=kind)
    fills = list(cpsolve.solve(problem, jobs=1))
    text = written(cpsolve.solve(problem, jobs=1), format)
    assert text == written(fills, format)
    if format == "jsonl":
        assert [tuple(json.loads(line)["rows"]) for line in text.splitlines()] == [
            f.rows for f in fills
        ]
    if format == "csv":
        assert list(map(tuple, csv.reader(text.splitlines())))[1:] == [f.words for f in fills]


def test_a_run_that_was_partly_read_writes_the_rest():
    problem = cpsolve.square(3, cpsolve.load_words().top(150))
    run = cpsolve.solve(problem, jobs=1)
    first = next(run)
    assert written([first], "line") + written(run, "line") == written(
        cpsolve.solve(problem, jobs=1), "line"
    )


def test_no_fill_still_has_a_csv_header():
    assert (
        written(cpsolve.solve(cpsolve.square(2, ["ab"])), "csv")
        == "row 1,row 2,column 1,column 2\n"
    )


@pytest.mark.filterwarnings("ignore::cpsolve.Notice")
def test_markup_and_formulas_in_a_list_never_reach_the_output():
    hostile = ["=a1", "+ab", "@ab", "-ab", "<b>", 'a"b', "a,b", "a\\b"]
    problem = cpsolve.Problem((1, 3), [*THREES, *hostile])
    assert sorted(written(cpsolve.solve(problem), "csv").split()[2:]) == sorted(THREES)


def test_swapped_arguments_are_named():
    with pytest.raises(TypeError, match="fills first"):
        cpsolve.write("fills.txt", [])
