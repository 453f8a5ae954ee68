"""The two dialogues in the terminal: assisting with a game, and playing one."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.console import Console
from rich.text import Text

from cpsolve import InputError, Lexicon
from cpsolve.cli.squareword import text
from cpsolve.cli.terminal import ReaderGone
from cpsolve.squareword import Advice, Assistant, Board, feedback
from cpsolve.squareword.board import HIDDEN, Square, check_next_row, parse_guess

_ASSIST_HELP = """\
Type each guess that you play, then each row as the game shows it: five cells
with . for a hidden one, then a space and any hint letters, as in "s.... r".
Enter alone takes what is in brackets. Type undo to go back, or quit to stop."""
_PLAY_HELP = """\
Every row and column is a word. Each guess is tried on all five rows: green
letters are in place, and yellow ones are in that row's hidden cells. Type hint
for a suggestion, or quit to give up."""


class _Undo(Exception):
    pass


class _Screen(Console):
    def __init__(self) -> None:
        super().__init__(markup=False, highlight=False, emoji=False)
        self.soft_wrap = not self.is_terminal
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        with suppress(ImportError):
            import readline  # noqa: F401  (it gives input() line editing)

    def on_broken_pipe(self) -> None:
        raise ReaderGone

    def draw(self, board: Board) -> None:
        self.print()
        for cells, hints in zip(board.cells, board.hints, strict=True):
            line = Text("  ")
            for cell in cells:
                line.append(f" {cell.upper()} ", "dim" if cell == HIDDEN else "bold black on green")
            self.print(line.append("  ").append(" ".join(hints).upper(), "bold yellow"))
        self.print(f"\n  Guessed: {' '.join(board.guesses)}\n" if board.guesses else "")

    def advise(self, advice: Advice) -> None:
        if advice.note:
            self.print(f"Note: {advice.note}.", style="yellow")
        self.print(text.advice(advice))

    def ask(self, question: str, check: Callable[[str], object], default: str = "") -> str:
        """Ask until `check` accepts the answer. Quitting raises EOFError."""
        while True:
            answer = input(f"{question} [{default}]: " if default else f"{question}: ")
            answer = answer.strip() or default
            if not sys.stdin.isatty():
                self.print(answer)
            if answer.lower() in ("quit", "exit", "q"):
                raise EOFError
            if answer.lower() == "undo":
                raise _Undo
            try:
                check(answer)
            except InputError as error:
                self.print(f"{error}. Try again.", style="red")
            else:
                return answer


def assist(assistant: Assistant) -> None:
    screen = _Screen()
    screen.print(_ASSIST_HELP)
    turns = [(Board(), assistant.suggest())]
    try:
        while True:
            board, advice = turns[-1]
            screen.draw(board)
            if board.is_solved:
                screen.print(_solved(board))
                return
            screen.advise(advice)
            try:
                board = _ask_for_turn(screen, board, advice)
                turns.append((board, assistant.suggest(board)))
            except InputError as error:
                screen.print(f"{error}. Try this turn again.", style="red")
            except _Undo:
                screen.print(f"Took back {board.guesses[-1]}." if turns[1:] else "Nothing to undo.")
                turns = turns[:-1] or turns
    except EOFError:
        screen.print()


def _ask_for_turn(screen: _Screen, board: Board, advice: Advice) -> Board:
    """Undo steps back one answer. At the first question it is left to the caller."""
    unsolved = [row for row, cells in enumerate(board.cells) if HIDDEN in cells]
    while True:
        question = f"Guess {len(board.guesses) + 1}"
        guess = parse_guess(screen.ask(question, parse_guess, advice.suggestions[0].guess))
        expected = feedback(advice.grid, [*board.guesses, guess]).rows if advice.grid else None
        rows, step = list(board.rows), 0
        while 0 <= step < len(unsolved):
            row = unsolved[step]
            check = partial(check_next_row, board, guess, row + 1)
            try:
                rows[row] = screen.ask(f"Row {row + 1}", check, expected[row] if expected else "")
                step += 1
            except _Undo:
                step -= 1
        if step > 0:
            return board.after(guess, rows)


def play(secret: Square, words: Lexicon, guesses: Lexicon | None) -> None:
    screen = _Screen()
    screen.print(_PLAY_HELP)
    assistant = Assistant(words, guesses)

    def check(answer: str) -> None:
        if answer.lower() == "hint":
            return
        guess = parse_guess(answer)
        if guess in board.guesses:
            raise InputError(f"you have already guessed '{guess}'")
        if guess not in words and guess not in (guesses or ()):
            raise InputError(f"'{guess}' is not in the word list")

    board = Board()
    screen.draw(board)
    while not board.is_solved:
        try:
            answer = screen.ask(f"Guess {len(board.guesses) + 1}", check)
        except _Undo:
            screen.print("A guess cannot be taken back.")
            continue
        except EOFError:
            screen.print(f"\nThe secret was: {' '.join(secret)}")
            return
        if answer.lower() == "hint":
            best = assistant.suggest(board, 1).suggestions[0]
            screen.print(f"Try {best.guess}: {best.reason}.")
        else:
            board = feedback(secret, [*board.guesses, answer])
            screen.draw(board)
    screen.print(_solved(board))


def _solved(board: Board) -> str:
    return f"Solved in {len(board.guesses)} guess{'es' if board.guesses[1:] else ''}."
