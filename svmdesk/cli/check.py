"""`svmdesk check`: compares the user's w and b, α, or both with the optimum."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from svmdesk.analysis.alpha_verdict import AlphaCheck, check_alpha
from svmdesk.analysis.analysis import NEEDS_A_W, Analysis
from svmdesk.analysis.verdict import LineCheck, check_line
from svmdesk.cli import reports
from svmdesk.cli.loading import load_input
from svmdesk.cli.remedies import notes_with_options
from svmdesk.cli.solving import report_overlap, require_a_pair, solve_or_raise
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import InputError, Remedy
from svmdesk.phrasing.alpha_verdict import explain_alpha
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.typed_answer import parse_alpha, parse_term, parse_weights
from svmdesk.phrasing.verdict import explain

_WIDTH = 100
_PLAIN = {
    "optimal": "right",
    "rescaled": "the right line, but at another scale",
    "flipped": "the right line, but with its signs flipped",
}


def run_check(arguments: Namespace) -> int:
    has_line, has_alpha = arguments.w is not None, arguments.alpha is not None
    if has_line != (arguments.b is not None):
        raise InputError(f"--w and --b go together, and --{'b' if has_line else 'w'} is missing.")
    if not (has_line or has_alpha):
        raise InputError("Give the answer to check: --w and --b, or --alpha, or all three.")
    b = parse_term(arguments.b) if has_line else 0.0
    project = load_input(arguments)
    document, view = project.document, project.view
    require_a_pair(document, view, "w and b" if has_line else "α")
    if has_line and not document.settings.is_linear:
        raise InputError(f"{NEEDS_A_W} With a kernel, check --alpha alone.", Remedy("linear"))
    analysis = solve_or_raise(document).with_pair(view.pair)
    data = analysis.points
    w = parse_weights(arguments.w, data.features, "--w") if has_line else None
    typed = parse_alpha(arguments.alpha, data.count, "--alpha") if has_alpha else None
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
    line = None if w is None else check_line(analysis.required_linear(), w, b)
    alpha = None if typed is None else check_alpha(analysis.required_machine(), typed)
    if project.is_practice:
        verdicts = {
            "verdict": line.verdict if line else None,
            "alpha_verdict": alpha.verdict if alpha else None,
        }
        print(_without_the_answer(analysis, verdicts, as_json=arguments.json))
    else:
        print((_as_json if arguments.json else _as_report)(analysis, line, alpha))
    return 0


def _without_the_answer(
    analysis: Analysis, verdicts: Mapping[str, str | None], *, as_json: bool
) -> str:
    """For a practice project: only right or wrong, as the usual explanation names the optimum."""
    given = {key: verdict for key, verdict in verdicts.items() if verdict}
    text = " ".join(
        f"{'α' if key == 'alpha_verdict' else 'w and b'}: {_PLAIN.get(verdict, 'not right')}."
        for key, verdict in given.items()
    )
    fields = given | {"task": analysis.document.plan.task, "explanation": text}
    return json.dumps(fields) if as_json else text


def _as_json(analysis: Analysis, line: LineCheck | None, alpha: AlphaCheck | None) -> str:
    """The keys are a public contract: add to them, never change them."""
    data, sentences = analysis.points, []
    fields: dict[str, Any] = {}

    def numbers(points: Indices) -> list[int]:
        return sorted(map(data.point_number, points.tolist()))

    if line is not None:
        fields["verdict"] = line.verdict
        fields["misclassified"] = line.misclassified
        fields["failing_lines"] = sorted(data.lines[line.failing].tolist())
        fields["failing_points"] = numbers(line.failing)
        sentences.append(explain(analysis.required_linear(), line))
    if alpha is not None:
        fields["alpha_verdict"] = alpha.verdict
        fields["alpha_failing_points"] = numbers(alpha.failing)
        sentences.append(explain_alpha(analysis.required_machine(), alpha))
    if len(sentences) == 2:
        sentences = [f"w and b: {sentences[0]}", f"α: {sentences[1]}"]
    return json.dumps(
        fields | {"task": analysis.document.plan.task, "explanation": " ".join(sentences)}
    )


def _as_report(analysis: Analysis, line: LineCheck | None, alpha: AlphaCheck | None) -> str:
    paragraphs = [] if line is None else [reports.check(analysis, line)]
    if alpha is not None:
        verdict = explain_alpha(analysis.required_machine(), alpha)
        paragraphs.append(textwrap.fill(verdict if line is None else f"α: {verdict}", _WIDTH))
    if line is None:  # otherwise the report on the line includes the notes
        notes = notes_with_options(table_notes(analysis))
        paragraphs += [textwrap.fill(f"Note: {note}", _WIDTH) for note in notes]
    return "\n\n".join(paragraphs)
