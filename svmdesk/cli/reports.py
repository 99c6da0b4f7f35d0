"""Results as short reports for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import Judgement
from svmdesk.data.wording import counted, listed
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.machine import State
from svmdesk.model.learning.sweep import Sweep
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.remarks import certificate_sentence, remarks
from svmdesk.phrasing.summary import equation, figures
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.validation import score_name, sweep_notes
from svmdesk.phrasing.verdict import explain

_MOST_TERMS = 6


def fit(analysis: Analysis) -> str:
    machine, data = analysis.required_machine(), analysis.points
    mode = (
        "hard margin"
        if machine.settings.hard
        else f"soft margin, C = {number(machine.settings.C, 15)}"
    )
    rows = {"model": mode, "boundary": equation(machine, analysis.exact, _MOST_TERMS)}
    rows |= figures(machine, analysis.exact, _MOST_TERMS)
    rows |= {state.condition: f"{machine.counts[state]:,} {state.title}" for state in State}
    rows["training accuracy"] = _against_baseline(machine.confusion)
    weights = []
    if len(machine.w) > _MOST_TERMS:
        pairs = zip(data.features, machine.w, strict=True)
        weights = _columns([("feature", "w"), *((name, number(w, 8)) for name, w in pairs)])
    return _paragraphs(
        _heading(analysis),
        _columns([(title, text.replace("\n", " ")) for title, text in rows.items()]),
        weights,
        [certificate_sentence(machine, analysis.exact)],
        _notes([*table_notes(analysis), *(remark.text for remark in remarks(analysis))]),
    )


def check(analysis: Analysis, judgement: Judgement) -> str:
    machine = analysis.required_machine()
    rows = [("", "yours", "optimum")]
    rows.append(
        ("objective", number(judgement.objective, 6), number(machine.solution.objective, 6))
    )
    rows.append(
        ("total slack Σξ", number(judgement.total_slack, 6), number(machine.total_slack, 6))
    )
    return _paragraphs(
        textwrap.wrap(explain(machine, judgement), 100),
        [] if machine.settings.hard else _columns(rows),
        [f"The optimum: {equation(machine, analysis.exact, _MOST_TERMS)}"],
        _notes(table_notes(analysis)),
    )


def tune(analysis: Analysis, sweep: Sweep) -> str:
    best = sweep.best
    assert best is not None
    rows = [("C", "margin", "Σξ", "support", "training", f"held-out {score_name(sweep)}")]
    for trial in sweep.trials:
        mean, error = trial.held_out(sweep.balanced)
        training = trial.training.score(sweep.balanced)
        held_out = f"{percent(mean)} ± {percent(error)}"
        if trial is best:
            held_out += "  ← best"
        sizes = number(trial.margin), number(trial.total_slack), f"{trial.support_count:,}"
        rows.append((number(trial.C), *sizes, percent(training), held_out))
    verdict = [
        f"Best C: {number(best.C)}, the widest margin within one standard error (±) of the best "
        f"held-out {score_name(sweep)} in {sweep.folds} folds."
    ]
    if sweep.hard_from is not None:
        verdict.append(f"From C = {number(sweep.hard_from, 6)} the soft margin is the hard margin.")
    return _paragraphs(
        _heading(analysis),
        _columns(rows),
        verdict,
        _confusion(analysis.points, best.pooled),
        _notes([*table_notes(analysis), *sweep_notes(sweep)]),
    )


def _heading(analysis: Analysis) -> list[str]:
    data = analysis.points
    positives, negatives = data.class_sizes
    return [
        f"{analysis.table.name}: {counted(len(data.y), 'point')}; "
        f"features {listed(data.features[:_MOST_TERMS], len(data.features))}",
        f"label {data.label}: +1 is {data.positive} ({positives:,}), "
        f"−1 is {data.negative} ({negatives:,})",
    ]


def _confusion(data: Points, confusion: Confusion) -> list[str]:
    names, cells = (data.positive, data.negative), [f"{cell:,}" for cell in confusion.cells]
    rows = [("held out, at the best C", *(f"predicted {name}" for name in names), "recall")]
    for place, (name, recall) in enumerate(zip(names, confusion.recalls, strict=True)):
        rows.append((f"truly {name}", *cells[2 * place : 2 * place + 2], percent(recall)))
    return [*_columns(rows), f"held-out accuracy {_against_baseline(confusion)}"]


def _against_baseline(confusion: Confusion) -> str:
    baseline = percent(confusion.baseline)
    return f"{percent(confusion.accuracy)} (always guessing the larger class: {baseline})"


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _notes(notes: Iterable[str]) -> list[str]:
    return [textwrap.fill(f"Note: {note}", 100, subsequent_indent=" " * 6) for note in notes]


def _paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
