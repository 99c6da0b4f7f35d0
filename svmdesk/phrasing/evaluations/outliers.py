"""Sentences about the evaluation of a model of outliers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.tasks.outliers import UNKNOWN, UNUSUAL, VERDICTS, Outliers
from svmdesk.phrasing.evaluations.base import GUESSING, NAMES_SHOWN, Claim, Phrasing, RowList
from svmdesk.phrasing.evaluations.lead import Cases, alarms_clause, whole_percent
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.task_wording import wording_of

# Far more than ν is flagged if the whole interval exceeds ν by this factor and by this share.
_FAR_FACTOR, _FAR_SHARE = 2.0, 0.05
_GUESSING_AUC = 0.5


class OutlierPhrasing(Phrasing[OutlierEvaluation]):
    @property
    def measure(self) -> str:
        return "share flagged"

    @property
    def claim(self) -> Claim:
        evaluation, task = self.evaluation, self.evaluation.task
        is_flagged = evaluation.held_out.predicted.astype(np.bool_)
        if not is_flagged.any():
            return Claim("it flags nothing as unusual")
        text = f"it flags {whole_percent(float(is_flagged.mean()))} as unusual"
        if evaluation.ranking is None:
            return Claim(text)
        is_known = task.known == UNUSUAL
        real, raised = (int(is_flagged[each].sum()) for each in (is_known, task.known != UNKNOWN))
        cases = Cases.of(task.label, task.classes[UNUSUAL], task.classes)
        text += f", and so finds {cases.share(real, int(is_known.sum()))}"
        text += f"; {alarms_clause(real, raised)}" if raised else ""
        is_chance = real * np.count_nonzero(task.known != UNKNOWN) <= raised * is_known.sum()
        return Claim(text, GUESSING if is_chance else "")

    @property
    def title(self) -> str:
        return f"Unusual rows in {self.evaluation.analysis.table.name}"

    @property
    def model(self) -> str:
        settings = self.evaluation.analysis.document.settings
        gamma = "" if settings.gamma is None else f", γ = {number(settings.gamma)}"
        return f"One-class, {KERNEL_TITLES[settings.kernel]}, ν = {number(settings.nu)}{gamma}"

    @property
    def comparison(self) -> str:
        return f"in training {percent(self.evaluation.training_share)}"

    @property
    def headline(self) -> str:
        ranking = self.evaluation.ranking
        return super().headline + ("" if ranking is None else f", AUC {ranking.auc:.3f}")

    @property
    def brief(self) -> str:
        return f"{self.interval(self.evaluation.score)} flagged"

    @property
    def remark(self) -> str:
        return f"{percent(self.evaluation.training_share)} of the training rows are flagged."

    @property
    def verdict(self) -> str:
        return ""

    @property
    def figures(self) -> str:
        evaluation, model = self.evaluation, self.evaluation.analysis.required_model()
        held_out, task = evaluation.held_out, evaluation.task
        rows = counted(held_out.rows.count, "test row" if evaluation.test else "held-out row")
        text = (
            f"With ν = {number(model.settings.nu)}, the model flags "
            f"{np.count_nonzero(model.training.predicted):,} of its "
            f"{counted(model.points.count, 'training row')} "
            f"({percent(evaluation.training_share)}). Of {rows}, "
            f"{np.count_nonzero(held_out.predicted):,} ({self.score}) are flagged."
        )
        if evaluation.ranking is None:
            return text
        known = held_out.predicted[task.known == UNUSUAL]
        return (
            f"{text} That includes {np.count_nonzero(known):,} of the {len(known):,} in which "
            f"{self.answer} is {quoted(task.classes[UNUSUAL])}, and the AUC for finding those is "
            f"{evaluation.ranking.auc:.3f}. The label was not trained on."
        )

    @property
    def rule(self) -> str:
        return "Unusual where the score is below 0. A row on the boundary is usual."

    @property
    def training(self) -> str:
        return f"{percent(self.evaluation.training_share)} of the training rows flagged"

    @property
    def output(self) -> tuple[str, bool]:
        return "share of rows flagged", True

    def importance_title(self, importance: Importance) -> str:
        return "share of what makes rows unusual"

    def model_warnings(self) -> Iterator[Note]:
        evaluation, nu = self.evaluation, self.evaluation.analysis.document.settings.nu
        if (model := evaluation.analysis.model) is not None:
            yield from wording_of(model.points.task).notes(model)
        # A test file may well hold more unusual rows than training did.
        if evaluation.split and evaluation.score.low > max(_FAR_FACTOR * nu, nu + _FAR_SHARE):
            cause = "The boundary hugs the training rows, and a smaller γ would loosen it."
            if evaluation.split.method in ("time", "groups"):
                cause = "Either they differ from the training rows, or γ is too large."
            text = f"Far more than ν = {number(nu)} of the held-out rows are flagged. {cause}"
            yield Note(text, urgent=True)
        if evaluation.ranking is not None and evaluation.ranking.auc <= _GUESSING_AUC:
            name = quoted(evaluation.task.classes[UNUSUAL])
            text = f"The scores find the rows of {name} no better than guessing."
            yield Note(text, urgent=True)

    def own_notes(self) -> Iterator[Note]:
        if (test := self.evaluation.test) is not None and test.unknown_labels:
            names = first_few([quoted(name) for name in test.unknown_labels], NAMES_SHOWN)
            yield Note(f"There is no AUC, as training had no label {names}.")
        elif self.evaluation.task.classes and self.evaluation.ranking is None:
            yield Note(f"There is no AUC, as the rows do not have both classes of {self.answer}.")

    def is_worse(self, score: float, interval: Interval) -> bool:
        return score > interval.high

    @property
    def row_list(self) -> RowList:
        ranked = self.evaluation.ranked
        task, is_held_out = ranked.rows.task, self.evaluation.test is None
        assert isinstance(task, Outliers)

        def cells(point: int) -> list[str]:
            score, held_out = float(ranked.scores[point]), float(ranked.held_out_scores[point])
            texts = [VERDICTS[score < 0], number(score, 3)]
            if is_held_out:
                texts.append("–" if np.isnan(held_out) else number(held_out, 3))
            if task.classes:
                known = int(task.known[point])
                texts.append("" if known == UNKNOWN else task.classes[known])
            return texts

        header = [
            "verdict",
            "score",
            *["held out"] * is_held_out,
            *[task.label] * bool(task.classes),
        ]
        header.append("what makes it unusual")
        title = "The most unusual rows"
        rows = self.named_rows(title, ranked.rows, ranked.X, ranked.order, header, cells)
        return replace(rows, numeric=rows.numeric[1 : 2 + is_held_out])
