"""Generates tables whose cells are spelled in the awkward ways that real files have."""

from datetime import date, datetime, time
from typing import NamedTuple

import numpy as np

GAPS = ["", "NA", "#N/A", "?", "n/a", " "]
HEADERS = ["age", "price ($)", "two\nlines", 'say "hi"', "größe", " padded ", "a=b", "it's", "x\\y"]
CLASSES = [
    ("no", "yes"),
    ("<=50K", ">50K"),
    ("0", "1"),
    ('a "b"', "ç", "10 ft"),
    ("p", "q", "r", "s"),
]


class Kind(NamedTuple):
    """A kind of column. Cells are text, or have the type that a workbook would store."""

    usual: list  # the cells of the training table
    variants: list  # other spellings, which every way of predicting must understand
    strange: list  # cells that an exported rule may refuse


_ODD_NUMBERS = [
    "1O",
    "3..5",
    "twelve",
    "-",
    "(3)",
    "3-",
    "1 000",
    "1,000",
    "1,5",
    "３",
    "−2",
    "5 kg",
]
_ODD_NUMBERS += ["1e0", "inf", "0x1F", "1_0", "3%%", time(9, 30), date(2024, 3, 1)]
_ODD_WORDS = ["ＲＥＤ", "re d", "red\tx", "*", "r?d", "7", 7, date(2020, 1, 1), "red\u200b", True]
KINDS = {
    "plain": Kind(
        [-3.5, -1, 0, 0.25, 2, 4.75, 6],
        ["2.5", " 3 ", "\xa04", "+1", "−2", "$5", "250%", True, False],
        _ODD_NUMBERS,
    ),
    "mistyped": Kind([*np.arange(-9, 30, 0.5).tolist(), "1O", "none"], ["12"], _ODD_NUMBERS),
    "large": Kind([12_000, 30_500, 45_000, 52_250, 90_000], ["61000"], _ODD_NUMBERS),
    "money": Kind(["$5", "$12.50", "$20", "$7"], [9, "$15"], ["$1,200", "($4)", "USD 5", "$-"]),
    "unit": Kind(["3 cm", "5 cm", "8.5 cm", "11 cm"], ["4cm", 7], ["4 mm", "4 CM", "1,5 cm", "cm"]),
    "words": Kind(
        ["red", "dark blue", "Grün", 'a "b"', "a*"],
        ["RED", " red ", "dark\xa0blue", "Dark  Blue", "GRÜN", "mauve"],
        _ODD_WORDS,
    ),
    "folding": Kind(["straße", "ΟΔΟΣ", "a–b", "İz"], ["Straße"], ["STRASSE", "οδος", "a-b", "iz"]),
    "offers": Kind(
        ["none", "gift", "voucher", "10%", "$5", "2 for 1"],
        ["GIFT", 0.1, 5, "5.0", "other"],
        ["20%", "10 %", "0,1", "5$"],
    ),
    "booleans": Kind([True, False], ["true", "FALSE", 1, 0, "1", "maybe"], [2, "1.0", "100%"]),
    "bits": Kind([0, 1], [True, False, "TRUE", "false"], ["yes"]),
    "dates": Kind(
        [date(2023, 12, 31), date(2024, 1, 5), date(2024, 2, 5), date(2024, 2, 17)],
        ["2024-01-05", date(2025, 3, 1), "2024/02/06"],
        ["5 Jan 2024", "Feb 17, 2024", 45296.5, "2024-02-30", "31.12.2023", 20240105, "soon", 7],
    ),
    "day first": Kind(
        ["31/12/2023", "05/01/2024", "02/03/2024", "17/06/2024"],
        ["03/02/2024"],
        ["3/2/24", "2024-06-17", "17.06.2024", "06/17/2024", "1 July 2024", "31/06/2024"],
    ),
    "times": Kind(
        [datetime(2024, 1, 5, hour) for hour in (3, 9, 14, 23)] + [datetime(2024, 1, 6, 23, 59)],
        ["2024-01-05T09:30:00", datetime(2024, 1, 7, 11, 59, 59)],
        ["2024-01-05 2:00 PM", "2024-01-05T14:00:00+09:00", "2024-01-05 25:00", "5 Jan 2024 9:00"],
    ),
    "limits": Kind(
        ["<2", 2.5, 3, 4.25, 6, 7.5, ">9"], [1, "8"], ["<8", "≤ 12", ">=1", "< 6,5", "<", "<-2"]
    ),
    "missing codes": Kind(
        [1, 2.5, 3, -999, 4, 6.5, 8], ["-999", -999.0, "−999", -99], ["-999.0", "(999)", "999-"]
    ),
    "leading zeros": Kind(["007", "012", "100", "345"], [7, "12", "0100", 8], ["7.0", "O07"]),
    "levels": Kind([2, 4, "more"], ["MORE", "2", 3], ["2.0", "more?"]),
    "genotypes": Kind(["AA", "Aa", "aa", "wild"], [" Aa", "aA", "WILD"], ["Ａa", "A a"]),
    "ranges": Kind(["1-2", "3-4", "5+", "none", "n.k."], ["NONE"], ["1 - 2", "2-3", 5, 6]),
}
# No copied rule reads it, so it is not among the kinds that are tried with rules.
FREE_TEXT = Kind(
    [
        'She said "no", twice, and left',
        "=SUM(A1:A2) is not a formula",
        "two\nlines; of <b>text</b> & more",
        "यह किताब बहुत अच्छी है",
        "Größe, ΟΔΟΣ und İz im Café",
    ],
    ["SHE  SAID\xa0no", "cafe\u0301 किताब", "lines " * 300, "nothing known", "?!", 42, True],
    ["\u200b", "😀", date(2024, 3, 1)],
)


class Case(NamedTuple):
    header: list  # the label comes last
    training: list
    ordinary: list  # new rows that every way of predicting must score
    strange: list  # new rows that an exported rule may refuse


def awkward_case(seed, kinds, has_gaps, has_numeric_label=False):
    """Every column affects the class, so that a misread cell tends to change it."""
    random = np.random.default_rng(seed)
    kinds, classes = (
        [(KINDS | {"free text": FREE_TEXT})[name] for name in kinds],
        CLASSES[seed % len(CLASSES)],
    )

    def pick(cells):
        return cells[random.integers(len(cells))]

    def rows_with(cells_of, repeats):
        """Each row has one such cell among usual ones."""
        return [
            [cell if other is kind else pick(other.usual) for other in kinds] + [classes[0]]
            for kind in kinds
            for cell in cells_of(kind) * repeats
        ]

    training = rows_with(lambda kind: kind.usual, 1)
    training += [[*(pick(kind.usual) for kind in kinds), ""] for _ in range(60)]
    ranks = [
        [k.usual.index(c) / len(k.usual) for k, c in zip(kinds, row, strict=False)]
        for row in training
    ]
    order = (np.sum(ranks, axis=1) + random.normal(0, 0.05, len(ranks))).argsort().argsort()
    for row, rank in zip(training, order, strict=True):
        row[-1] = 1 + rank / 8 if has_numeric_label else classes[rank * len(classes) // len(order)]
    if has_gaps:
        for row in training[::9]:  # the first row is among them
            row[random.integers(len(kinds))] = pick(GAPS)
    header = [*random.permutation(HEADERS)[: len(kinds)].tolist(), "class"]
    ordinary = rows_with(lambda kind: kind.usual[:6] + kind.variants + GAPS, 2)
    ordinary += [[gap] * len(kinds) + [classes[0]] for gap in GAPS]  # no feature at all
    return Case(header, training, ordinary, rows_with(lambda kind: kind.strange, 2))
