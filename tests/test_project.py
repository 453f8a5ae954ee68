"""The project's promises about itself."""

import ast
import graphlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import public_surface
import pytest

import cpsolve

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.py"))

LAYERS = [
    ["errors"],
    ["kernels", "words"],
    ["problem"],
    ["backends"],
    ["search"],
    ["output", "checking", "patterns", "squareword", "extend"],
    ["cli"],
    ["__main__"],
]


def test_the_public_api_and_flags_are_pinned():
    assert public_surface.describe() == (ROOT / "tests/public_surface.txt").read_text().splitlines()


def test_the_version_is_the_package_s():
    assert (
        cpsolve.__version__
        == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    )


def imports_by_module():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "cpsolve").rglob("*.py")
    }
    del paths["cpsolve"]  # it gathers the public names from every layer
    imports = {}
    for module, path in paths.items():
        nodes = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
        named = [
            (f"{node.module}.{alias.name}", node.module) for node in nodes for alias in node.names
        ]
        imports[module] = {
            full if full in paths else parent for full, parent in named
        } & paths.keys()
    return imports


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
    return result.stdout


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_runs_and_is_quoted_in_the_docs(example, tmp_path):
    assert run_in(tmp_path, sys.executable, example).strip()
    assert any(code_of(example) in blocks(page, "python") for page in PAGES)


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
