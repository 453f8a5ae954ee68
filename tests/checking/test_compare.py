import json

from small_lists import THREES
from support import cli, refusal, succeeds, write_words

import cpsolve


def test_json_has_every_figure(tmp_path):
    words = write_words(tmp_path / "words.txt", THREES)
    output = succeeds("compare", 3, "--words", words, "--kind", "any", "--format", "json", "-j", 1)
    native, cpsat, sat = results = json.loads(output)["results"]
    count = cpsolve.count(cpsolve.square(3, THREES, kind="any"))
    assert [(r["status"], r["count"]) for r in results] == [("complete", count)] * 3
    assert min(r["ratio"] for r in results) == 1
    for result in results:
        assert 0 < result["encoding_seconds"] <= result["first_fill_seconds"] <= result["seconds"]
        assert result["peak_megabytes"] > 5
    assert native["clauses"] is None
    assert min(cpsat["clauses"], cpsat["variables"], sat["clauses"], sat["variables"]) > 100


def test_out_of_time_has_no_count_and_is_no_failure():
    result = cli("compare", 6, "--backends", "native", "--time-limit", 1)
    assert result.returncode == 0
    assert "out of time  >= " in result.stdout
    assert "--top" in result.stderr


def test_a_sweep_draws_a_plot_with_slopes(tmp_path):
    plot = tmp_path / "plot.svg"
    flags = ["--backends", "native:general", "--sweep", "300,600,900", "--plot", plot, "-j", 1]
    output = json.loads(succeeds("compare", 4, *flags, "--format", "json"))
    assert [result["words"] for result in output["results"]] == [300, 600, 900]
    assert f"slope {output['slopes']['native:general']:.1f}" in plot.read_text()


def test_bad_options_are_refused_before_any_run(tmp_path):
    assert ".png" in refusal("compare", 7, "--plot", tmp_path / "plot.xyz")
    assert "--sweep" in refusal("compare", 7, "--sweep", "a,b")
    assert "magic" in refusal("compare", 7, "--backends", "native,magic")
