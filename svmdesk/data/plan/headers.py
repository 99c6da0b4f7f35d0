"""What a column's header says about its role."""

import re
from functools import lru_cache

from svmdesk.data.limits import MAX_COLUMNS
from svmdesk.data.spelling import LABEL_NAMES
from svmdesk.data.table import Column

_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_PLACEHOLDER = re.compile(r"#?|unnamed: ?0(?:\.\d+)?", re.IGNORECASE)
_CODE_END = re.compile(r"(?:#|(?<!PA)(?<!\bB)ID)\s*$")  # as in SID and FAMID, but not PAID or BID

_ID = frozenset({"id", "ids", "pid", "uid", "uuid", "guid", "identifier"})
# These also end the names of ordinary features, such as “Month number” and “Heat index”.
_NUMBERING = frozenset(
    {"no", "nr", "num", "nbr", "number", "key", "code", "index", "idx", "row", "rownames", "serial"}
)
_SUBJECTS = frozenset(
    {
        *("subject", "subj", "patient", "participant", "person", "individual", "respondent"),
        *("customer", "cust", "client", "user", "member", "account", "household", "employee"),
        *("student", "pupil", "speaker", "writer", "player", "donor", "volunteer"),
        *("animal", "mouse", "rat", "specimen", "sample", "case"),
    }
)
# Rows cluster in these, but a column of that name may also hold a count, a height or a flag.
_CLUSTERS = frozenset(
    {
        *("district", "county", "village", "community", "site", "centre", "center", "cluster"),
        *("hospital", "clinic", "provider", "doctor", "school", "classroom", "teacher", "rater"),
        *("firm", "company", "store", "family", "mother", "woman", "child", "pair"),
        *("litter", "herd", "farm", "nest", "chick", "dog", "pig", "cow", "tree", "plant", "plot"),
    }
)
_JOINED = re.compile(r"(\w+?)(id|no|nr|num|nbr|number|code)|(id)(\w+)")  # userid, idcode
_CODE_NAME = re.compile(r"(?:[\W_]no|\w.(?:num|nr|nbr|number|code))\W*$", re.IGNORECASE)
# These name a subject only beside a word such as id or no: hh alone may be the hour.
_ABBREVIATIONS = {"pat": "patient", "hh": "household", "emp": "employee", "resp": "respondent"}
_JOINABLE = _ID | _NUMBERING | _SUBJECTS | _CLUSTERS | set(_ABBREVIATIONS)
# The endings of ordinary words, such as paid, acid and lipid.
_ORDINARY_ID_ENDING = re.compile(r"(?:[aou]|ac|[ao]l|[ai]p|^b|^m|um|[gb]r|ov)id$")
_MOMENTS = frozenset({"timestamp", "datetime", "date", "year"})
# These also end the names of durations and rates, such as “Reaction time” and “Cups per day”.
_PERIODS = frozenset({"time", "yr", "quarter", "month", "week", "day", "period", "epoch"})
_CALENDAR = ("date", "day", "week", "month", "quarter", "year", "period", "epoch")
_TIME_QUALIFIERS = _ID | _NUMBERING | {"unix", "utc", "stamp", "step", "s", "sec", "seconds", "ms"}
# With two values, these are what a study observed. With more, resp may be a rate of breathing.
_OUTCOMES = frozenset(
    {
        *("response", "resp", "respond", "responded", "success", "failure", "churn", "churned"),
        *("survived", "survive", "died", "dead", "death"),
    }
)
_CLASS_WORDS = {
    *LABEL_NAMES,
    *_OUTCOMES,
    *("species", "diagnosis", "category", "type", "group", "variety", "result", "status", "y"),
    *("default", "fraud", "spam", "disease", "quality"),
}
_QUANTITIES = frozenset(
    {
        *("price", "cost", "charges", "wage", "wages", "salary", "earnings", "sales", "revenue"),
        *("profit", "value", "yield", "y"),
    }
)
_QUANTITY_QUALIFIERS = frozenset(
    {
        *("eur", "usd", "gbp", "dollars", "euros", "in", "log", "total", "mean", "median"),
        *("annual", "monthly", "hourly", "sale", "selling", "market", "house"),
    }
)
# These name a result in a last column. Elsewhere they are as often features.
_RESULTS = frozenset(
    {
        *("score", "grade", "rating", "rate", "amount", "count", "total", "income", "demand"),
        *("output", "strength", "load", "consumption", "efficiency", "performance", "loss", "risk"),
    }
)
_ATTRIBUTES = frozenset({"sex", "gender", "year", "month", "day", "date"})
_BACKGROUND = _ATTRIBUTES | {"age", "race", "ethnicity", "married", "marital", "region", "time"}


def is_unnamed(column: Column) -> bool:
    """Whether the header is empty, or is what a program writes above row numbers."""
    return bool(_PLACEHOLDER.fullmatch(column.header.strip()))


def names_an_identifier(column: Column) -> bool:
    """Whether the header names an identifier, such as id, user_id, PassengerId or userid."""
    return not _ID.isdisjoint(_words(column.header))


def names_a_numbering(column: Column) -> bool:
    """Whether the header is like “Sample no”, SID or famid, which may be an identifier."""
    words = _words(column.header)
    is_code = any(map(_ends_in_id, words)) or bool(_CODE_END.search(column.header))
    return is_code or not _NUMBERING.isdisjoint(words)


def names_a_subject(column: Column) -> bool:
    """Whether the header is like patient, subject_id or “Customer no”, but not patient_age."""
    words = _words(column.header)
    rest = words - _ID - _NUMBERING - {"name"}
    return bool(rest & _SUBJECTS) and (len(rest) == 1 or bool(words & _ID))


def may_name_subjects(column: Column) -> bool:
    """Whether the header is like Subjects or district, which may be counts, or like famid."""
    words = _words(column.header) - _NUMBERING
    if len(words) != 1:
        return False
    (word,) = words
    return word in _CLUSTERS or (word.endswith("s") and word[:-1] in _SUBJECTS) or _ends_in_id(word)


def names_a_code(column: Column) -> bool:
    """Whether the header is like provnum or “Batch no”, but not num_rooms or “Week no”."""
    return bool(_CODE_NAME.search(column.header)) and not names_a_time(column)


def subject_named_by(column: Column) -> str | None:
    """“patient” for Patient ID. None unless that is all the name says, unlike patient_visit_id."""
    words = _words(column.header)
    rest = words - _ID - _NUMBERING - {"name"}
    return min(rest) if len(rest) == 1 and rest <= _SUBJECTS | _CLUSTERS else None


def period_named_by(column: Column) -> str | None:
    """“year” for “Model year”; None for a header such as timestamp."""
    words = {"year" if word == "yr" else word for word in _words(column.header)}
    return next((period for period in _CALENDAR if period in words), None)


def names_a_time(column: Column) -> bool:
    """Whether the header is like timestamp, “Model year” or “Time (s)”, not “Reaction time”."""
    words = _words(column.header)
    if words & _MOMENTS:
        return "per" not in words
    return bool(words & _PERIODS) and words <= _PERIODS | _TIME_QUALIFIERS


def names_the_label(column: Column) -> bool:
    """Whether the header is label, class, target or outcome."""
    return column.header.strip().casefold() in LABEL_NAMES


def names_an_outcome(column: Column) -> bool:
    """Whether the header is like response or died."""
    return column.header.strip().casefold() in _OUTCOMES


def is_named_like_a_label(column: Column) -> bool:
    """Whether the header is a word that labels often have, such as species or churn."""
    return column.header.strip().casefold() in _CLASS_WORDS


def mentions_a_label(column: Column) -> bool:
    """Whether one of the header's words is typical of a label, as in loan_status."""
    return not _CLASS_WORDS.isdisjoint(_words(column.header))


def names_an_attribute(column: Column) -> bool:
    """Whether the header names something with few values that is seldom predicted, such as sex."""
    return not _ATTRIBUTES.isdisjoint(_words(column.header))


def names_a_predicted_quantity(column: Column) -> bool:
    """Whether the header is a number that is often predicted, such as price or wage_eur."""
    rest = _words(column.header) - _QUANTITY_QUALIFIERS
    return len(rest) == 1 and rest <= _QUANTITIES and not any(map(str.isdigit, column.header))


def mentions_a_result(column: Column) -> bool:
    """Whether one of the header's words suits a label of any kind, as in exam_score."""
    return mentions_a_label(column) or bool(_words(column.header) & (_QUANTITIES | _RESULTS))


def is_a_symbol(column: Column) -> bool:
    """Whether the header is like x, V1 or feature_3, which says nothing of the column."""
    header = column.header.strip()
    return len(header) <= 1 or header[-1].isdigit()


def are_of_one_family(column: Column, other: Column) -> bool:
    """Whether the headers start with the same word, as q1 and q2 or skill_run and skill_jump do."""
    first, second = (_WORD.search(each.header) for each in (column, other))
    return bool(first and second and first[0].casefold() == second[0].casefold())


def names_codes(column: Column) -> bool:
    """Whether the header is like StoreID, zip_code or “Batch no”, but not class_id."""
    is_coded = names_an_identifier(column) or "code" in _words(column.header)
    return (is_coded or names_a_code(column)) and not (
        mentions_a_label(column) or names_a_time(column)
    )


def names_the_background(column: Column) -> bool:
    """Whether the header says who, where or when, as age, district and year do."""
    is_whose = not _BACKGROUND.isdisjoint(_words(column.header))
    return is_whose or subject_named_by(column) is not None


def _ends_in_id(word: str) -> bool:
    return word.endswith("id") and not _ORDINARY_ID_ENDING.search(word)


@lru_cache(maxsize=MAX_COLUMNS)
def _words(header: str) -> frozenset[str]:
    """The words of a header, whether it is written user_id, User ID, UserId or userid."""
    words = {word.casefold() for word in _WORD.findall(header)}
    for joined in filter(None, map(_JOINED.fullmatch, list(words))):
        if (parts := set(filter(None, joined.groups()))) <= _JOINABLE:
            words = words - {joined[0]} | parts
    if "mrn" in words:  # a medical record number
        words = words - {"mrn"} | {"patient", "id"}
    if words & (_ID | _NUMBERING):
        words = {_ABBREVIATIONS.get(word, word) for word in words}
    return frozenset(words)
