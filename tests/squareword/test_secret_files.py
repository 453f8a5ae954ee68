import pytest

from cpsolve import InputError, Notice
from cpsolve.squareword import read_secrets

A = ("blast", "earth", "anger", "scope", "tense")
B = ("crack", "radon", "ozone", "forte", "trees")
RUN_A, RUN_B = "".join(A), "".join(B)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "secrets.txt").write_bytes(text.encode(encoding))
        return read_secrets(tmp_path / "secrets.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{RUN_A}\n{RUN_B}",
        f"\r\n {RUN_A.upper()} \r\n\r\n{RUN_B}\r\n",
        f"{' '.join(A)}\n{'/'.join(B)}\n",
        f"# two games\n{RUN_A}  # the first\n// more\n{RUN_B}\n",
        f'1,2022-03-01,"{RUN_A}"\n2,2 March 2022,"{RUN_B}"\n,,\n',
        f"{','.join(RUN_A)}\n{';'.join(B)}\n",
        "\n".join([*A, "", *B]),
        "\n".join(map(" ".join, [*A, *B])),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_forms(read, text, encoding):
    assert read(text, encoding) == [A, B]


@pytest.mark.parametrize("heading", ["grids", "date,grid", "My past games\n"])
def test_a_heading_is_passed_over_with_a_notice(read, heading):
    with pytest.warns(Notice, match="line 1"):
        assert read(f"{heading}\n{RUN_A}\n") == [A]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# nothing\n", "has no secret"),
        (f"{RUN_A[1:]}\n{RUN_B}", "line 1"),
        (f"{RUN_A.replace('g', '9')}\n{RUN_B}", "line 1"),
        (f"{RUN_A}\n{RUN_B.replace('o', '0')}", "line 2"),
        (f"blast eart anger scope tense\n{RUN_B}", "line 1"),
        (f"id,grid\n1,not known\n2,{RUN_B}", "line 2"),
        (f"{RUN_A}\nnonsense\n{RUN_B}", "line 2"),
        ("\n".join([*A, "", *B[:4]]), "line 7: a secret has 5 rows, and 4 start"),
        ("\n".join([*A[:4], "", *B, "extra"]), "line 1: a secret has 5 rows, and 4 start"),
        ("\n".join([*A, B[0]]), "line 1: a secret has 5 rows, and 6 start"),
    ],
)
@pytest.mark.filterwarnings("ignore::cpsolve.Notice")
def test_a_damaged_secret_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
