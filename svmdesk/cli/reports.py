"""Results as short reports for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import Judgement
from svmdesk.cli.remedies import worded
from svmdesk.data.wording import counted, listed
from svmdesk.model.judging.sweep import Sweep
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.remarks import certificate_sentence, remarks
from svmdesk.phrasing.summary import equation, figures, overall_figures, vote_headline
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.validation import score_name, sweep_notes
from svmdesk.phrasing.verdict import explain

_MOST_TERMS = 6


def fit(analysis: Analysis) -> str:
    classifier, machine, exact = analysis.required_classifier(), analysis.machine, analysis.exact
    settings = classifier.settings
    rows = {
        "model": "hard margin" if settings.hard else f"soft margin, C = {number(settings.C, 15)}"
    }
    if machine is None:
        rows |= {"rule": vote_headline(classifier), **overall_figures(classifier)}
        details = _pairs(classifier)
    else:
        rows["boundary" if settings.is_linear else "score"] = equation(machine, exact, _MOST_TERMS)
        rows |= figures(machine, exact, _MOST_TERMS)
        rows |= {state.condition: f"{machine.counts[state]:,} {state.title}" for state in State}
        details = _weights(machine)
    rows["training accuracy"] = _against_baseline(classifier.confusion)
    return _paragraphs(
        _heading(analysis),
        _columns([(title, text.replace("\n", " ")) for title, text in rows.items()]),
        details,
        [certificate_sentence(classifier, exact)],
        _notes(worded([*table_notes(analysis), *remarks(analysis)])),
    )


def _weights(machine: Machine) -> list[str]:
    if not isinstance(machine, LinearMachine) or len(machine.w) <= _MOST_TERMS:
        return []
    pairs = zip(machine.points.features, machine.w, strict=True)
    return _columns([("feature", "w"), *((name, number(w, 8)) for name, w in pairs)])


def _pairs(classifier: Classifier) -> list[str]:
    rows = [("−1", "+1", "margin", "support", "misclassified")]
    for machine in classifier.machines:
        counts = f"{machine.support_count:,}", f"{machine.counts[State.MISCLASSIFIED]:,}"
        rows.append((*machine.classes, number(machine.solution.margin), *counts))
    return _columns(rows)


def check(analysis: Analysis, judgement: Judgement) -> str:
    machine = analysis.required_linear()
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
        _notes(worded(table_notes(analysis))),
    )


def tune(analysis: Analysis, sweep: Sweep) -> str:
    best = sweep.best
    assert best is not None and best.held_out is not None
    rows = [("C", "margin", "Σξ", "support", "training", f"held-out {score_name(sweep)}")]
    for trial in sweep.trials:
        mean, error = trial.score(sweep.balanced)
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
        _confusion(analysis.points, best.held_out.confusion),
        _notes([*worded(table_notes(analysis)), *sweep_notes(sweep)]),
    )


def _heading(analysis: Analysis) -> list[str]:
    data = analysis.everyone
    sized = [f"{name} ({size:,})" for name, size in zip(data.classes, data.sizes, strict=True)]
    classes = listed(sized) if len(sized) > 2 else f"+1 is {sized[1]}, −1 is {sized[0]}"
    return [
        f"{analysis.table.name}: {counted(data.count, 'point')}; "
        f"features {listed(data.features[:_MOST_TERMS], len(data.features))}",
        f"label {data.label}: {classes}",
    ]


def _confusion(data: Points, confusion: Confusion) -> list[str]:
    order = [1, 0] if len(data.classes) == 2 else list(range(len(data.classes)))
    heads = [f"predicted {data.classes[place]}" for place in order]
    if len(order) > _MOST_TERMS:
        heads = [data.classes[place] for place in order]
    rows = [("held out, at the best C", *heads, "recall")]
    for place in order:
        cells = [f"{count:,}" for count in confusion.counts[place, order]]
        rows.append((f"truly {data.classes[place]}", *cells, percent(confusion.recalls[place])))
    return [*_columns(rows), f"held-out accuracy {_against_baseline(confusion)}"]


def _against_baseline(confusion: Confusion) -> str:
    baseline = percent(confusion.baseline)
    largest = "larger" if len(confusion.sizes) == 2 else "largest"
    return f"{percent(confusion.accuracy)} (always guessing the {largest} class: {baseline})"


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _notes(notes: Iterable[str]) -> list[str]:
    return [textwrap.fill(f"Note: {note}", 100, subsequent_indent=" " * 6) for note in notes]


def _paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
