"""Stand-ins for the models of `check`, which test all that is around them."""

import re

import numpy as np

from tdb.checking import conversion, cross_encoders, meaning
from tdb.checking.cross_encoders import Inference

AGREE, DISAGREE, NEITHER = Inference(0.999, 0.0), Inference(0.0, 0.9999), Inference(0.0, 0.0)


class ToldJudge:
    """Finds relevant, and gives its `answer` on, the passages that hold its `word`."""

    word, answer, score = "", AGREE, 9.0

    def __init__(self):
        self.read = []

    def relevance(self, claim, passages):
        return [self.score if self.word in passage else -9.0 for passage in passages]

    def inference(self, claim, passage):
        self.read.append(passage)
        return self.answer if self.word in passage else NEITHER


class SameWords:
    """A vocabulary in which a word is near only to itself."""

    def tokens(self, text):
        return re.findall(r"\w+", text.lower())

    def matches(self, claim, names, sentences):
        wanted = sorted(set(self.tokens(claim)) - set(self.tokens(names)))
        held = np.array([[word in tokens for word in wanted] for tokens in sentences], float)
        return held / max(len(wanted), 1)


def install(monkeypatch):
    told = ToldJudge()
    monkeypatch.setattr(conversion, "is_available", lambda model: True)
    monkeypatch.setattr(cross_encoders, "load", lambda judge: told)
    monkeypatch.setattr(meaning, "load", SameWords)
    return told
