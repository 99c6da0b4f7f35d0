"""Free text becomes the TF-IDF features that scikit-learn computes."""

import numpy as np
import pytest
from analyses import analysis_of
from sklearn.feature_extraction.text import TfidfVectorizer
from texts import as_csv, messages

from svmdesk.model.evaluation.folds import split
from svmdesk.model.texts import words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't PAY £150, a win!", ["don", "pay", "150", "win"]),
        ("यह किताब अच्छी है।", ["यह", "किताब", "अच्छी", "है"]),
        ("நல்ல புத்தகம்", ["நல்ல", "புத்தகம்"]),
        ("Cafe\u0301 ΚΑΛΟΣ Хорошо", ["café", "καλος", "хорошо"]),
        ("Το δέμα άργησε, τσάι ἀρχῇ", ["το", "δεμα", "αργησε", "τσαι", "αρχη"]),
        ("ΤΟ ΔΕΜΑ ΑΡΓΗΣΕ, ΤΣΑΪ ΑΡΧΗ", ["το", "δεμα", "αργησε", "τσαι", "αρχη"]),
        ("İADE año schön мой", ["iade", "año", "schön", "мой"]),
        ("이 책 좋다", ["이", "책", "좋다"]),
        ("می\u200cخواهم كِتَاب", ["می\u200cخواهم", "كِتَاب"]),
        ("ok\ufe0f ❤\ufe0flove", ["ok", "love"]),
    ],
)
def test_words_are_found_in_any_script(text, words):
    assert words_of(text) == words


def test_each_fold_learns_its_words_from_its_training_rows():
    rows = [[f"{text} only{row}", name] for row, (text, name) in enumerate(messages(30))]
    rows[3][0], rows[4][0] = "", "!!"
    texts = np.array([text for text, _ in rows])
    folds = split(analysis_of(as_csv(["text", "class"], rows)).dataset)
    for number in range(folds.count):
        fold, seen = folds.fold(number), texts[folds.training_rows(number)]
        peer = TfidfVectorizer().fit(seen)
        assert fold.training.encoder.term_names == tuple(peer.get_feature_names_out())
        assert fold.training.points.X.toarray() == pytest.approx(peer.transform(seen).toarray())
        assert fold.X.toarray() == pytest.approx(peer.transform(texts[fold.held_rows]).toarray())
