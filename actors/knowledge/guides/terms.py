"""Text as FTS5 is given it. Chinese has no spaces, so each character and each pair is a term."""

import re
import unicodedata
from itertools import pairwise

MOST_TERMS = 48
_HAN = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
_RUN = re.compile(f"[{_HAN}]+(?:\n[{_HAN}]+)*")  # A line may be wrapped inside a word.
_WORD = re.compile(rf"([{_HAN}]+)|([^\W_{_HAN}]+)")
_COLOUR = re.compile(r"§[0-9a-fk-or]|\x1b\[[0-9;]*m")  # It would join the next word.
_ASKING = re.compile(
    r"\b(?:a|an|and|are|can|do|does|for|how|i|in|is|it|my|of|on|or|should|the|to|what|when|where"
    r"|which|why|with)\b|怎么样|怎么|怎样|如何|为什么|是什么|什么|在哪里|在哪|哪里|请问|[的吗呢]"
)


def indexable(text: str) -> str:
    def spaced(run: re.Match[str]) -> str:
        letters = run[0].replace("\n", "")
        return f" {' '.join([*letters, *_pairs(letters)])} "

    return _RUN.sub(spaced, unicodedata.normalize("NFKC", _COLOUR.sub("", text)))


def expression(query: str) -> str:
    """Matches any of the query's words. Only letters and digits get through, each term quoted."""
    query = unicodedata.normalize("NFKC", query).lower()
    terms = _terms(_ASKING.sub(" ", query)) or _terms(query)
    return " OR ".join(f'"{term}"' for term in terms[:MOST_TERMS])


def _terms(text: str) -> list[str]:
    words = _WORD.findall(text)
    return list(dict.fromkeys(term for run, word in words for term in _pairs(run) or [run or word]))


def _pairs(letters: str) -> list[str]:
    return [first + second for first, second in pairwise(letters)]
