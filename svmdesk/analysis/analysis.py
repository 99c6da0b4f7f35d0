"""A document's training points and its trained model, or the reason why training failed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan.plan import Plan
from svmdesk.data.selection import Selection, select
from svmdesk.data.table import Table
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.exact.answer import ExactLinear, exact_answer
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.column_selection import most_useful_columns
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import Result, kernel_for, train_parts
from svmdesk.model.points import Points
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.task import Part
from svmdesk.model.tasks.voting import Pair
from svmdesk.runtime.progress import Progress, no_progress

Outcome = Model | NotSeparable | NotCertified | InputError | None

NEEDS_A_W = "That needs a w, which only the linear machine has."


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything that is computed from a document, with one pair of classes selected or none.

    With two classes, the pair is always selected. With more, `pair` is None unless the user
    inspects one. `points`, `outcome`, `rule`, `machine` and `overlap` refer to the selected pair,
    or to all classes if there is none. `all_points`, `overall_outcome`, `model` and `classifier`
    always refer to all classes. In the other tasks `pair`, `rule` and `classifier` are None, and
    `machine` is the model's only one.
    """

    document: Document
    table: Table  # with the edits applied
    selection: Selection
    dataset: Dataset  # with only the columns that the model uses
    features: tuple[int, ...]  # those columns' indices in the table
    encoder: Encoder  # turns rows into points, without standardising them
    all_points: Points
    pair: Pair | None
    overall_outcome: Outcome = None  # the outcome for all classes; None before training
    results: Mapping[Part, Result] = field(default_factory=dict)

    @property
    def candidates(self) -> Dataset:
        """The dataset with all the plan's features, of which the model may select only some."""
        return self.selection.dataset

    @property
    def selects_columns(self) -> bool:
        return self.dataset is not self.candidates

    @cached_property
    def plan(self) -> Plan:
        """The model's plan: the document's, with only the features that were selected."""
        plan = self.document.plan
        return plan if plan.select is None else replace(plan, features=self.features, select=None)

    @property
    def has_classes(self) -> bool:
        """Whether the task is classification."""
        return isinstance(self.all_points.task, Classification)

    @property
    def has_several_classes(self) -> bool:
        return len(self.all_points.task.parts) > 1

    @cached_property
    def points(self) -> Points:
        return self.all_points if self.pair is None else self.all_points.of_part(self.pair)

    @cached_property
    def outcome(self) -> Outcome:
        if self.pair is None or not (self.results and self.has_several_classes):
            return self.overall_outcome
        result = self.results[self.pair]
        return Classifier((result,)) if isinstance(result, Machine) else result

    @property
    def model(self) -> Model | None:
        """The whole model, of any task. None before training, or if it failed."""
        return self.overall_outcome if isinstance(self.overall_outcome, Model) else None

    @property
    def classifier(self) -> Classifier | None:
        """The classifier for all classes, whichever pair is selected."""
        return self.overall_outcome if isinstance(self.overall_outcome, Classifier) else None

    @property
    def rule(self) -> Classifier | None:
        return self.outcome if isinstance(self.outcome, Classifier) else None

    @property
    def machine(self) -> Machine | None:
        outcome = self.outcome
        return (
            outcome.machines[0]
            if isinstance(outcome, Model) and len(outcome.machines) == 1
            else None
        )

    @property
    def linear(self) -> LinearMachine | None:
        """The selected pair's SVM, if it is linear."""
        return self.machine if isinstance(self.machine, LinearMachine) else None

    @property
    def kernel_machine(self) -> KernelMachine | None:
        """The selected pair's SVM, if it has a nonlinear kernel."""
        return self.machine if isinstance(self.machine, KernelMachine) else None

    @property
    def overlap(self) -> NotSeparable | None:
        return self.outcome if isinstance(self.outcome, NotSeparable) else None

    @cached_property
    def exact(self) -> ExactLinear | ExactPolynomial | None:
        return exact_answer(self.machine) if self.machine and self.has_classes else None

    @cached_property
    def default_gamma(self) -> float:
        """The γ that the kernel uses when the user sets none."""
        settings = replace(self.document.settings, gamma=None)
        if self.overall_outcome is None or isinstance(
            self.overall_outcome, InputError
        ):  # the variance could overflow
            return 1.0
        kernel = kernel_for(self.encoder, self.all_points, settings)
        return kernel.gamma if kernel else 1.0

    @cached_property
    def trained(self) -> TrainedModel:
        """The model for all classes. If training failed, this raises its error."""
        return TrainedModel.of(self.table, self.plan, self.dataset, self.required_model())

    def required_model(self) -> Model:
        """Like `model`, but raise the error if training failed."""
        if isinstance(self.overall_outcome, Exception):
            raise self.overall_outcome
        assert self.overall_outcome is not None
        return self.overall_outcome

    def required_classifier(self) -> Classifier:
        """Like `required_model`, for code that applies only to classes."""
        model = self.required_model()
        assert isinstance(model, Classifier)
        return model

    def required_machine(self) -> Machine:
        """Like `machine`, but raise the error if training failed."""
        if isinstance(self.outcome, Exception):
            raise self.outcome
        assert self.machine is not None
        return self.machine

    def required_linear(self) -> LinearMachine:
        """Like `linear`, but raise an error if training failed or the SVM has a kernel."""
        machine = self.required_machine()
        if not isinstance(machine, LinearMachine):
            raise InputError(NEEDS_A_W, Remedy("linear"))
        return machine

    def with_pair(self, names: tuple[str, str] | None) -> "Analysis":
        """Select this pair out of three or more classes. None or an unknown name selects all."""
        if not self.has_several_classes:
            return self
        classes = self.all_points.classification.classes
        if names is None or not set(names) <= set(classes):
            return replace(self, pair=None)
        first, second = sorted(map(classes.index, names))
        return replace(self, pair=(first, second))


def unsolved(document: Document, earlier: Analysis | None = None) -> Analysis:
    """Prepare the document's points for training, reusing those of `earlier` if they match."""
    if earlier is not None and document.same_points(earlier.document):
        table, selection = earlier.table, earlier.selection
        dataset, features = earlier.dataset, earlier.features
        encoder, all_points = earlier.encoder, earlier.all_points
    else:
        table = edited(document.table, document.edits)
        selection = select(table, document.plan, document.edits.removed)
        kept = most_useful_columns(selection.dataset, document.plan.select)
        dataset = selection.dataset.with_columns(kept)
        features = tuple(document.plan.features[index] for index in kept.tolist())
        encoder = Encoder.learn(dataset)
        all_points = encoder.points(dataset)
    pair = (0, 1) if list(all_points.task.parts) == [(0, 1)] else None
    return Analysis(document, table, selection, dataset, features, encoder, all_points, pair)


def solved(
    analysis: Analysis, earlier: Analysis | None = None, progress: Progress = no_progress
) -> Analysis:
    """Train, with a warm start from `earlier` if possible. Any thread may call this."""
    settings, all_points = analysis.document.settings, analysis.all_points
    if earlier is None or not earlier.document.same_columns(analysis.document):
        earlier = analysis
    if earlier.all_points is all_points and earlier.overall_outcome is not None:
        before = earlier.document.settings
        if before == settings:
            return replace(
                analysis, overall_outcome=earlier.overall_outcome, results=earlier.results
            )
        if earlier.model and replace(before, threshold=settings.threshold) == settings:
            kept = {m.part: replace(m, settings=settings) for m in earlier.model.machines}
            return replace(analysis, overall_outcome=_combined(kept, all_points), results=kept)
    starts = [result for result in earlier.results.values() if isinstance(result, Machine)]
    try:
        found = list(train_parts(analysis.encoder, all_points, settings, starts, progress))
    except InputError as refusal:
        return replace(analysis, overall_outcome=refusal.with_traceback(None))
    results = dict(zip(all_points.task.parts, found, strict=True))
    return replace(analysis, overall_outcome=_combined(results, all_points), results=results)


def _combined(results: Mapping[Part, Result], all_points: Points) -> Outcome:
    """A model of all the parts' machines, or the error of the first part that failed."""
    machines = []
    for part, result in results.items():
        if isinstance(result, NotSeparable):
            return NotSeparable(all_points.task.members(part)[result.points], result.weights)
        if isinstance(result, NotCertified):
            return result
        machines.append(result)
    return (Classifier if isinstance(all_points.task, Classification) else Model)(tuple(machines))
