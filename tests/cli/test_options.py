"""Options that are repeated or misplaced, and the hints that point to an option."""

import pytest
import typer
from support import cli, refusal, succeeds, write_words

from cpsolve.cli.main import build_app


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join([*path, name]), command


COMMANDS = dict(commands(typer.main.get_command(build_app())))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_given_twice_adds_up_or_earns_a_notice(name, capsys):
    command = COMMANDS[name]
    options = [p for p in command.params if p.param_type_name == "option"]
    arguments = ["3" for p in command.params if p.param_type_name == "argument" and p.required]

    def written(option):
        value = next(iter(getattr(option.type, "choices", ["1"])))
        return option.opts[:1] if option.is_flag else [option.opts[0], value]

    for option in options:
        if option.name != "quiet":  # which silences notices
            once = [
                *arguments,
                *(x for o in options if o.required or o is option for x in written(o)),
            ]
            command.make_context(name, once.copy())
            assert not capsys.readouterr().err
            value = command.make_context(name, once + written(option)).params[option.name]
            adds_up = isinstance(value, list | tuple) and len(value) == 2
            assert adds_up != (option.opts[0] in capsys.readouterr().err), option.name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ("..x ... -..", "--block x --block -"),
        ("01# 000 #10", "--open 0 --open 1"),
    ],
)
def test_blocks_and_open_cells_add_up(tmp_path, rows, flags):
    grid = write_words(tmp_path / "two.grid", rows.split())
    assert succeeds("count", grid, *flags.split(), "--top", 50) == "7\n"


@pytest.mark.slow
def test_kept_letters_add_up_and_a_second_respelling_earns_a_notice():
    flags = "--fold-accents --keep-letters ñ --keep-letters å --expand ü=ue --expand ü=y"
    result = cli("words", "-", "--format", "line", *flags.split(), stdin="ñåéü\n")
    assert result.stdout == "ñåey\n"
    assert "ü=y replaces ü=ue" in result.stderr


@pytest.mark.slow
def test_a_second_objective_earns_a_notice_unless_quiet():
    command = ["count", 3, "--top", 50, "--maximize", "rank", "--maximize", "p.occurrences('e')"]
    assert "--maximize was given 2 times" in cli(*command).stderr
    assert not cli(*command, "-q").stderr


@pytest.mark.slow
def test_another_command_s_option_points_to_that_command():
    assert "an option of count" in refusal("solve", 4, "--estimate")
    assert "patterns list, and not of count" in refusal("patterns", "count", 5, "--max-words", 9)


@pytest.mark.slow
def test_a_given_word_that_is_spelt_unlike_the_list_earns_a_hint():
    command = ["count", 5, "--top", 50, "--include"]
    assert "--fold-accents" in cli(*command, "Chloé").stderr
    assert "--fold-accents" not in cli(*command, "Chloe").stderr
    assert "--squeeze" in refusal(*command, "Mary Ann")
    assert "--squeeze" not in refusal(*command, "R2 D2")


@pytest.mark.parametrize(("command", "flag"), [("count", "--jobs"), ("compare", "--repeats")])
def test_a_number_out_of_range_is_refused_by_its_flag(command, flag):
    assert f"{flag} must be" in refusal(command, 2, flag, 0)
