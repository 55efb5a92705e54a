"""Cuts an order into the pieces that the model reads."""

import re

from acts.difficulty.matching.words import MAX_TEXT, word_class, words_of

#: A longer sentence is cut, since the model reads only so far.
LONGEST = 60
SHORTEST_CLAUSE = 3
PASSAGE = 3
#: Of each kind of piece, so that no order takes more than a few seconds.
MOST = 400

_SENTENCE_END = re.compile(r"(?<=[.!?…])[\"”’']?\s+|\n+")
_CLAUSE_END = re.compile(r"[,;:—][\"”’']?\s*")


def views_of(order: str) -> list[list[str]]:
    """Its sentences, its clauses, and the telling words of every three sentences in a row.

    The situation is often one clause of a long order, and as often spread over a few sentences.
    """
    sentences = []
    for sentence in _SENTENCE_END.split(order[:MAX_TEXT]):
        words = sentence.split() if words_of(sentence) else []
        sentences += [" ".join(words[at : at + LONGEST]) for at in range(0, len(words), LONGEST)]
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence)]
    clauses = [clause for clause in clauses if len(clause.split()) >= SHORTEST_CLAUSE]
    starts = range(max(len(sentences) - PASSAGE, 0) + 1)
    passages = [_telling_words(" ".join(sentences[at : at + PASSAGE])) for at in starts]
    if not any(passages):
        return []
    views = (sentences, clauses or sentences, filter(None, passages))
    return [list(dict.fromkeys(view))[:MOST] for view in views]


def _telling_words(text: str) -> str:
    return " ".join(word for word in words_of(text) if word not in word_class("stop"))
