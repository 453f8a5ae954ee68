"""The tuning of the search for a design, outside its kernel. None can make a result wrong.

Work is counted in the kernel's units of about a nanosecond, so that a seed is repeatable.
"""

HEATS = (1.0, 1.0, 0.5, 0.2, 0.0, 0.0, 0.0)
"""How hard a start tries for good words and few blocks. A failure moves it one place on, and a
success one place back. It begins at the second."""

SAMPLE_WORDS = {"american": 2048, "british": 2048, "romanian": 512}
"""A longer list is weighed by a sample. A tight grid fails without its short words, all of them;
a Romanian one gains more from the speed."""

LAYOUTS_PER_START = (3, 3, 3, 4, 8, 12, 16)
"""Of the included words, by place in HEATS. Each is judged by a brief annealing, and a good one
gets a long one."""
FRESH_LAYOUTS = 15
"""The first so many are random. Later ones mostly move one word or pair of a good layout..."""
SHARE_OF_FRESH_LAYOUTS = 0.1
"""...but at least this share stays random."""
COST_OF_A_TRY = 3
"""Taken from a pattern's value each time that it is filled, so that others get a turn."""
MOVES_PER_CELL_TO_JUDGE = 20
MOVES_PER_CELL = 80
MOST_UNTRIED_OUTLINES = 20

WORK_PER_START = 500_000
WORK_PER_CELL_OF_CLAUSES = 500_000
"""These two stand for what is done outside the kernel."""

# These are for each job and a 15x15, and in proportion to the cells for any other size.
PATIENCE = 15e9
"""With no time limit, the work after which it gives up."""
POLISH = 3e9
POLISH_WITH_PREFERRED_WORDS = 8e9
"""With no time limit, how long it goes on after its first design."""
TURN = 2.5e8
"""The work between two looks at a descent."""
WORK_PER_COMPROMISE = 3e9
"""Without a design after this, it allows the next compromise as well."""
SHARE_OF_THE_LATEST_COMPROMISE = 0.7
"""Of the starts before the first design. Its layouts build on those of the earlier ones."""

IDLE_TURNS = 2
IDLE_TURNS_OF_A_LEADER = 5
"""A descent ends after so many turns in vain. A leader is in the better half of the population."""

HOPELESS_STARTS = 12
"""A compromise is dropped if its first so many starts find no pattern."""

POPULATION = 8
SHARE_OF_FRESH_STARTS = 0.15
"""Once the population is full. The others keep a part of one of its members."""
BIAS_TO_THE_BEST = 2.0
"""A member is drawn by a uniform number to this power."""
LIKENESS_OF_TWINS = 0.6
"""The share of cells that they have in common. Only the better stays, so that the rest differ."""

# With preferred words.
SHARE_OF_ADDITIONS = 0.8
"""Of the descents, those that start by adding one."""
SHARE_OF_POLISHING = 0.1
"""Those that go on from the best draft. The rest start as usual."""
TURNS_WITH_PREFERRED_WORDS = 3
WORDS_PER_ADDITION = 8
"""Each is judged in one place, and the most promising is added."""
VALUE_OF_A_PREFERRED_LETTER = 6
"""More than a given letter costs a pattern's value, so that long words are tried."""
DROP_CHANCE = 0.06
"""For each preferred word of a draft, which may be in another's way."""
