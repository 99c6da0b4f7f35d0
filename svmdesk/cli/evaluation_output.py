"""What evaluate and best print. The JSON keys are a public contract."""

import textwrap
from typing import Any

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.cli.evaluation_figures import figure_fields, figure_paragraphs
from svmdesk.cli.json_output import to_json
from svmdesk.cli.layout import columns, heading, note_lines, paragraphs, word_lines
from svmdesk.cli.remedies import notes_with_options
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.folds import kept_columns
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.telling_words import words_by_side
from svmdesk.phrasing.tuning import (
    choice_sentence,
    comparison_header,
    comparison_rows,
)

_MOST_WEIGHTS = 10
_UNCORRECTED = (
    "The scores in this table are uncorrected, and only compare the models with each other. The "
    "score at the top also allows for luck in the choice, so it can be lower than theirs."
)


def evaluation_json(evaluation: Evaluation) -> str:
    return to_json(**_evaluation_fields(evaluation))


def evaluation_text(evaluation: Evaluation) -> str:
    analysis = evaluation.analysis
    model = f"model: {phrasing_of(evaluation).model}"
    if analysis.classifier and (threshold := analysis.classifier.threshold):
        model += f", threshold {number(threshold)}"
    return paragraphs(
        _lead_lines(evaluation), [*heading(analysis), model], *_evaluation_paragraphs(evaluation)
    )


def best_json(evaluation: Evaluation, search: Standings, options: list[str]) -> str:
    fields = _evaluation_fields(evaluation)
    fields["notes"].insert(0, choice_sentence(search))
    plain = "r2" if search.task == "regress" else "accuracy"
    candidates = [
        _model_fields(each) | {plain: each.accuracy, "score": each.score, "folds": each.folds}
        for each in search.candidates
    ]
    return to_json(**fields, **_model_fields(search.best), options=options, candidates=candidates)


def best_text(evaluation: Evaluation, search: Standings, command: str) -> str:
    return paragraphs(
        _lead_lines(evaluation),
        heading(evaluation.analysis),
        columns([comparison_header(search), *comparison_rows(search)]),
        textwrap.wrap(choice_sentence(search), 100),
        textwrap.wrap(_UNCORRECTED, 100),
        *_evaluation_paragraphs(evaluation),
        [f"To fit it: {command}"],
    )


def _model_fields(candidate: Candidate) -> dict[str, Any]:
    settings = candidate.settings
    C = None if settings.hard else settings.C
    fields = {"kernel": settings.kernel, "C": C, "gamma": settings.gamma}
    if settings.epsilon is not None:
        fields |= {"epsilon": settings.epsilon, "log_target": settings.log_target}
    return fields | {"weigh_columns": settings.weigh_columns}


def _evaluation_fields(evaluation: Evaluation) -> dict[str, Any]:
    verdict = phrasing_of(evaluation).verdict
    words = words_by_side(evaluation.analysis.required_model())
    return {
        "task": evaluation.analysis.document.plan.task,
        "summary": phrasing_of(evaluation).lead.sentence,
        "n_points": evaluation.held_out.rows.count,
        **figure_fields(evaluation),
        "folds": evaluation.split and evaluation.split.count,
        "validation": _validation(evaluation.split),
        **_selection_fields(evaluation),
        **({"words": words} if words else {}),
        "notes": [verdict, *_notes(evaluation)] if verdict else _notes(evaluation),
    }


def _validation(split: Split | None) -> str | None:
    """As `describe` names it. None for a test table."""
    if split is None:
        return None
    return "folds" if split.method == "copies" else split.method


def _selection_fields(evaluation: Evaluation) -> dict[str, Any]:
    if not (kept := kept_columns(evaluation.analysis, evaluation.split)):
        return {}
    counts = {name: folds for name, folds, _ in kept} if evaluation.split else None
    return {"selected": evaluation.analysis.dataset.columns, "selected_in_folds": counts}


def _lead_lines(evaluation: Evaluation) -> list[str]:
    wording = phrasing_of(evaluation)
    lead = wording.lead
    return [lead.sentence, f"{wording.headline}. {lead.verdict}".rstrip()]


def _evaluation_paragraphs(evaluation: Evaluation) -> list[list[str]]:
    wording, model = phrasing_of(evaluation), evaluation.analysis.required_model()
    return [
        textwrap.wrap(wording.method, 100),
        *figure_paragraphs(evaluation),
        word_lines(model),
        textwrap.wrap(weights_sentence(model.encoder, _MOST_WEIGHTS), 100),
        note_lines(_notes(evaluation)),
    ]


def _notes(evaluation: Evaluation) -> list[str]:
    of_table = table_notes(evaluation.analysis, holds_out=evaluation.test is None)
    return notes_with_options([*phrasing_of(evaluation).notes, *of_table])
