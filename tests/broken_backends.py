"""Backends with deliberate faults."""

import os
import random
import signal
from pathlib import Path

from cpsolve.backends.native import NativeBackend
from cpsolve.extend import Backend, Settings, Solver, Strategy


class _Tampered(Backend, Solver):
    """The general engine, with each fill given `times` times."""

    on_threads = True

    def load(self, formula, settings):
        self.formula = formula
        self.solver = NativeBackend("general").load(formula, Settings())
        return self

    def run(self, cube, emit):
        def tampered(size, records):
            emit(0, b"")
            for values in self.formula.unpack(records):
                for _ in range(self.times(self.formula.letters(values))):
                    emit(1, self.formula.pack(values))

        self.solver.run(cube, tampered)


class LosesFills(_Tampered):
    spec = "loses"

    def times(self, letters):
        return int(letters[-1] not in "sn")


class RepeatsFills(_Tampered):
    spec = "repeats"

    def times(self, letters):
        return 2


class Dies(_Tampered):
    """Its process is killed partway through a cube, once for each file in a folder, and it gives
    a cube's fills in a new order each time."""

    spec = "dies"
    on_threads = False

    def __init__(self, lives):
        self.lives = Path(lives)

    def strategy(self, formula, request):
        return Strategy(self.spec, 4)

    def run(self, cube, emit):
        found = []
        self.solver.run(cube, lambda size, records: found.extend(self.formula.unpack(records)))
        random.shuffle(found)
        for place, values in enumerate(found):
            emit(1, self.formula.pack(values))
            if place == len(found) // 2:
                for life in self.lives.iterdir():
                    life.unlink(missing_ok=True)
                    os.kill(os.getpid(), signal.SIGKILL)
