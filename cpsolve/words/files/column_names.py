"""What the names in a header say about their columns."""

import re
from typing import Literal

Role = Literal["word", "lemma", "score", "count", "frequency", "rank", "other"]
ORDERING: tuple[Role, ...] = ("score", "count", "frequency", "rank")  # by preference

# In order of precedence: "word count" is a count, and "frequency rank" a rank.
_NAMES: dict[Role, str] = {
    "rank": "rank ranking position place order rang rango platz",
    "other": "id index idx no nr # line row length len letters syllables year date level "
    "definition definitions def meaning gloss clue hint description translation example comment "
    "comments note notes pos speech type category tag tags class source language lang",
    "score": "score scores rating points weight punkte puntos",
    "count": "count counts cnt freqcount occurrences n total anzahl",
    "frequency": "freq frequency zipf probability häufigkeit frecuencia fréquence frequenza "
    "frequentie frekvens частота",
    "word": "word words wordlist entry entries answer answers term terms token headword wordform "
    "wort wörter mot mots palabra palabras parola parole palavra woord ord sana słowo slovo kelime "
    "слово λέξη 単語",
    "lemma": "lemma lemme stem text name phrase ngram unigram",
}
_ROLES = {role: frozenset(names.split()) for role, names in _NAMES.items()}
_TITLE_WORDS = _ROLES["word"] | {"list", "lists", "dictionary", "lexicon", "vocabulary", "export"}


def role_of(name: str) -> Role | None:
    """What a column of this name holds, if the name is a familiar one."""
    parts = _parts(name)
    if len(parts) > 3:  # a definition, not a name
        return None
    return next((role for role, names in _ROLES.items() if not names.isdisjoint(parts)), None)


def sounds_like_a_title(text: str) -> bool:
    """Whether several words speak of a word list."""
    parts = _parts(text)
    return len(parts) > 1 and not _TITLE_WORDS.isdisjoint(parts)


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
