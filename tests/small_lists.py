"""Lists small enough to reason about."""

THREES = (
    "ace ago ape arc are art ate bad bat bet cab cap car cat den ear eat ego end era "
    "nap net oar ode ore owe pan pat pea pen pet rat red sat sea set tan tap tar tea ten toe two "
    "wed wet"
).split()

ONE_SQUARE = ["bit", "ice", "ten", "abc"]
"""It has one symmetric square, bit ice ten."""

ONE_DOUBLE = ["abc", "def", "ghi", "adg", "beh", "cfi"]
"""It has one double square, abc def ghi, and its transpose."""
