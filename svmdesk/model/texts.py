"""Free text as counts of words."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Sparse

_LAST_SCRIPT = 0x1FFFF  # beyond this code point, no script has combining marks
_JOINERS = "\u200c\u200d"  # they stand inside Persian and Indic words
_ASCII_WORD = re.compile(r"\w\w+", re.ASCII)
_GREEK = re.compile("[ΐά-ΰϊ-ώἀ-ῷ]")  # the small letters with an accent or a breathing


def words_of(text: str) -> list[str]:
    """The runs of two or more letters or digits, in lower case.

    One character is enough in the scripts from Devanagari on, where it is a whole syllable.
    Greek words lose their accents, as they do when they are written in capitals.
    """
    if text.isascii():  # the same words, several times sooner
        return _ASCII_WORD.findall(text.lower())
    # Python would lower the Turkish İ to an i with a second dot.
    lower = unicodedata.normalize("NFC", text.replace("İ", "i").lower())
    bare = _GREEK.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], lower)
    return _word_pattern().findall(bare)


class WordCounts(NamedTuple):
    words: Sequence[str]  # sorted
    counts: Sparse  # texts × words, and a last row of zeros for a missing text


class Texts(tuple[str, ...]):
    """The different texts of a column of words. They are split once, for all folds."""

    _counted: WordCounts | None = None

    @property
    def counted(self) -> WordCounts:
        counted = self.counted_up_to(math.inf)
        assert counted is not None
        return counted

    def counted_up_to(self, most_words: float) -> WordCounts | None:
        """The counts, or None as soon as there are more different words than this."""
        self._counted = self._counted or self._count(most_words)
        return self._counted if self._counted and len(self._counted.words) <= most_words else None

    def _count(self, most_words: float) -> WordCounts | None:
        from scipy.sparse import csr_array  # SciPy is slow to import

        numbers = defaultdict[str, int](count().__next__)
        found, ends = list[int](), [0]
        for text in (*self, ""):
            found += map(numbers.__getitem__, words_of(text))
            ends.append(len(found))
            if len(numbers) > most_words:
                return None
        words = sorted(numbers)
        ranks = np.argsort([numbers[word] for word in words]).astype(np.int32)
        entries = np.ones(len(found)), ranks[np.array(found, np.intp)], np.array(ends, np.int32)
        counts = csr_array(entries, shape=(len(self) + 1, len(words)))
        counts.sum_duplicates()
        return WordCounts(words, counts)

    def indices(self, cells: Floats) -> Indices:
        """Each cell's row of the counts."""
        return np.nan_to_num(cells, nan=len(self)).astype(np.intp)

    def fingerprints(self, cells: Floats) -> Floats:
        """For each cell, a number that it shares with the texts of the same words. 0 for none."""
        words, counts = self.counted
        return np.asarray(counts @ np.random.default_rng(0).random(len(words)))[self.indices(cells)]


@cache
def _word_pattern() -> re.Pattern[str]:
    # \w leaves out combining marks, which are the vowels of Devanagari and many other scripts.
    # Variation selectors are marks too, but only choose a glyph.
    codes = (code for code in range(_LAST_SCRIPT) if not 0xFE00 <= code <= 0xFE0F)
    marks = "".join(c for c in map(chr, codes) if unicodedata.category(c) in ("Mn", "Mc"))
    # The long list is slow to search, so spaces and punctuation are turned away before it.
    marked = rf"(?![\x00-\u02ff])[{_JOINERS}]?[\w{marks}]"
    return re.compile(rf"\w(?:\w++|{marked})+|[^\W\x00-\u08ff]")
