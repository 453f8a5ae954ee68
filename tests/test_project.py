"""The project's promises about itself."""

import ast
import graphlib
import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import public_surface
import pytest
from printable import unfit_words

import cpsolve

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.py"))

LAYERS = [
    ["errors"],
    ["kernels", "words", "execution"],
    ["problem"],
    ["formula"],
    ["backends"],
    ["search"],
    ["output", "patterns", "squareword"],
    ["checking"],
    ["designs"],
    ["extend"],
    ["cli"],
    ["__main__"],
]

# They word a message, check a typed line, open a file or time a stop. None runs a search.
CLI_HELPERS = {
    "Alarm",
    "check_next_row",
    "display_name",
    "duration",
    "fault_in_model",
    "is_command_line",
    "opened",
    "outside_cause",
    "parse_guess",
    "printable",
    "raise_when_safe",
}


def test_the_public_api_and_flags_are_pinned():
    assert public_surface.describe() == (ROOT / "tests/public_surface.txt").read_text().splitlines()


def test_the_released_api_and_flags_are_all_still_there():
    """A signature may gain optional parameters, and a command more flags."""

    def by_name(lines):
        parts = (re.match(r"([^(:]*)[(:]? ?(.*?)\)?$", line).groups() for line in lines)
        return {name: re.split(r",? (?![^(]*\))", rest) if rest else [] for name, rest in parts}

    now = by_name(public_surface.describe())
    for name, old in by_name(
        (ROOT / "tests/released_surface.txt").read_text().splitlines()
    ).items():
        assert [part for part in now[name] if part in old] == old, name
        if " " not in name and name != "cpsolve":
            positional = old[: old.index("*")] if "*" in old else old
            assert now[name][: len(positional)] == positional, name
            assert all("=" in part or part == "*" for part in now[name] if part not in old), name


def test_the_version_is_defined_once_and_is_not_an_earlier_release_s():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert "version" not in settings["project"]
    source = ROOT / settings["tool"]["scikit-build"]["metadata"]["version"]["input"]
    assert f'\n__version__ = "{cpsolve.__version__}"\n' in source.read_text()
    assert cpsolve.__version__ != "0.1.0"


def imports_by_module():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "cpsolve").rglob("*.py")
    }
    del paths["cpsolve"]  # it gathers the public names from every layer
    return {
        module: {
            f"{parent}.{name}" if f"{parent}.{name}" in paths else parent
            for parent, name in imported_by(path)
        }
        & paths.keys()
        for module, path in paths.items()
    }


def imported_by(path):
    """Each (module, name). Imports for type checking alone do not count."""
    tree = ast.parse(path.read_bytes())
    tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)


def test_the_command_line_calls_only_the_public_api():
    for path in (ROOT / "cpsolve/cli").rglob("*.py"):
        called = {
            ast.unparse(n.func)
            for n in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(n, ast.Call)
        }
        for module, name in imported_by(path):
            if module.startswith("cpsolve.") and not module.startswith("cpsolve.cli"):
                is_used = any(call.split(".")[0] == name for call in called) or not name
                is_public = module in public_surface.MODULES
                assert is_public or not is_used or name in CLI_HELPERS, (path, name)


@pytest.mark.slow
def test_imports_point_one_way_and_have_no_cycle():
    imports = imports_by_module()
    graphlib.TopologicalSorter(imports).prepare()
    depth = {part: number for number, layer in enumerate(LAYERS) for part in layer}
    for module, imported in imports.items():
        for other in imported:
            part, other_part = module.split(".")[1], other.split(".")[1]
            assert part == other_part or depth[other_part] < depth[part], (module, other)


def code_of(example):
    return example.read_text(encoding="utf-8").split("\n\n", 1)[1]


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def run_in(folder, *command):
    env = {
        **os.environ,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
    }
    result = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert not unfit_words(result.stdout)
    return result.stdout


def picture(side):
    return rf"(?:[a-z#](?: [a-z#]){{{side - 1}}}\n){{{side}}}"


PRINTED = {
    "any_grid": r"[1-9]\d* triangles.*\n\('\w{4}', '\w{4}', '\w{4}'\)\n",
    "compare_backends": r"native\S* +(\d+) fills.*\n(?:sat\S+ +\1 fills.*\n){2}",
    "crossword_from_nothing": picture(15),
    "custom_backend": "agrees: True\n",
    "custom_rule": picture(5),
    "first_square": rf"(?:{picture(5)}\n){{3}}",
    "highest_score": picture(4) + r"\d+ vowels, proved\n",
    "themed_crossword": picture(11) + r"\d+ words, \d+ blocks\n",
    "fewest_clues": r"(?:[a-z.]{5}\n){5}\d clues\n",
    "largest_shapes": r"3x3 found\n(?:\d+x\d+ \w+\n){34}10x10 none\n(?:largest .*\n[a-z \n]+){2}",
    "most_letters": picture(5) + r"\d+ different letters\n",
    "themed_square": picture(4),
    "unrelated_words": r"\d+ of \d+ squares\n",
    "custom_total": picture(4) + r"\d+ doubled letters\n",
    "my_rules": picture(4),
    "raw_constraints": picture(3),
}


@pytest.mark.slow
def test_the_puzzle_of_fewest_clues_is_unique_on_both_lists_and_needs_each_clue(tmp_path, capsys):
    runpy.run_path(ROOT / "examples/fewest_clues.py")
    rows = "\n".join(capsys.readouterr().out.split()[:5])

    def solutions(text, words=None):
        (path := tmp_path / "puzzle.grid").write_text(text)
        return len(list(cpsolve.solve(cpsolve.Problem(path, words, orientations="all"), limit=2)))

    assert solutions(rows) == solutions(rows, "builtin:everyday") == 1
    for clue in re.finditer("[a-z]", rows):
        assert solutions(f"{rows[: clue.start()]}.{rows[clue.end() :]}") == 2


def test_the_readme_s_first_command_installs_and_prints_squares(tmp_path):
    (line,) = blocks(ROOT / "README.md", "bash")[0].splitlines()
    *_, install, run = line.split(" && ")
    assert install.startswith("pip install")
    assert re.match(picture(5), run_in(tmp_path, "bash", "-c", run))


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_runs_and_is_quoted_in_the_docs(example, tmp_path):
    printed = run_in(tmp_path, sys.executable, example)
    assert re.fullmatch(PRINTED[example.stem], printed), printed
    assert any(code_of(example) in blocks(page, "python") for page in PAGES)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_each_page_s_commands_snippets_and_links_work(page, tmp_path):
    for commands in blocks(page, "sh"):
        run_in(tmp_path, "bash", "-e", "-c", commands)
    if snippets := [code for code in blocks(page, "python") if code not in map(code_of, EXAMPLES)]:
        run_in(tmp_path, sys.executable, "-c", "\n".join(snippets))
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
