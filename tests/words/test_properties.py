import gzip
import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpsolve.errors import InputError

WORDS = st.sampled_from(["word", "count", "rank", "score", "nan", "null", "none", "e"]) | st.text(
    "abcdeñéжλ語", min_size=1, max_size=6
)
SCORES = st.integers(10, 99) | st.integers(100, 2**40)


def lines(template, *heading):
    def write(pairs):
        rows = (template.format(w=w, W=w.upper(), s=s, n=n) for n, (w, s) in enumerate(pairs, 1))
        return "\n".join([*heading, *rows]) + "\n"

    return write


UNSCORED_FORMS = [
    lines("{w}"),
    lines('"{W}"'),
    lines("{W}", "Some Words (2031). Words only.", ""),
    lines("{w}", "# a comment"),
    lines("{W} a thing, of sorts [n -S]"),
    lines("{w}/AB,C", "100"),
    lines("{n}\t{w}", "Rank\tWord"),
    lambda pairs: json.dumps([word for word, _ in pairs]),
]
SCORED_FORMS = [
    lines("{W};{s}"),
    lines("{w};{s};a note"),
    lines("{w},{s}"),
    lines("{w} {s}"),
    lines("{w}\t{s}", "word\tcount"),
    lines('{n},"{w}",{s}', "My words,,", ",,", "rank,word,count"),
    lines("{w};{s},0", "Wort;Anzahl"),
    lambda pairs: json.dumps(dict(pairs), ensure_ascii=False, indent=1),
    lambda pairs: json.dumps([{"score": score, "word": word} for word, score in pairs]),
]


@st.composite
def saved(draw, text):
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    data = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])))
    return draw(st.sampled_from([bytes, gzip.compress, lambda d: lzma.compress(d, preset=0)]))(data)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.dictionaries(WORDS, SCORES, min_size=1, max_size=10), st.booleans(), st.data())
def test_a_list_reads_back_the_same_in_any_form(read, scores, scored, data):
    write = data.draw(st.sampled_from(SCORED_FORMS if scored else UNSCORED_FORMS))
    loaded = read(data.draw(saved(write(list(scores.items())))))
    expected = [(word, score if scored else None) for word, score in scores.items()]
    assert loaded.scores == sorted(expected, key=lambda pair: (len(pair[0]), -(pair[1] or 0)))


def test_the_only_word_may_look_like_a_missing_value(read):
    assert list(read(b"Rank\tWord\n1\tnull\n").lexicon) == ["null"]


def gives_a_lexicon_or_a_clear_error(read, content, **options):
    try:
        lexicon = read(content, **options).lexicon
    except InputError as error:
        return "list.txt" in str(error) and "\n" not in str(error)
    return len(lexicon) > 0 and all(w in lexicon and lexicon.spelling.is_word(w) for w in lexicon)


MAGIC = [b"", b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ\0", b'["']


@pytest.mark.slow
@settings(max_examples=300)
@given(st.sampled_from(MAGIC), st.binary(max_size=60))
def test_arbitrary_bytes_give_a_lexicon_or_a_clear_error(read, magic, data):
    assert gives_a_lexicon_or_a_clear_error(read, magic + data)


PIECES = [*"\n\n\n\n,,;;\t  \"'#/:|[]{}-.12é\u0301", "cat", "Word", "count", "1,234", "1e999", "//"]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "squeeze": st.booleans(),
        "header": st.booleans(),
        "layout": st.sampled_from(["lines", "table", "definitions", "flowing", "hunspell", "json"]),
        "word_column": st.sampled_from([1, 2, "word"]),
        "score_column": st.sampled_from([1, 2, "count"]),
    },
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(0, 3) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)


@pytest.mark.slow
@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | JSON.map(json.dumps), OPTIONS)
def test_jumbled_text_gives_a_lexicon_or_a_clear_error(read, text, options):
    assert gives_a_lexicon_or_a_clear_error(read, text, **options)
