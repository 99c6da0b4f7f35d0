"""A document's training points and its trained classifier, or the reason why training failed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.selection import Selection, select
from svmdesk.data.table import Table
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.exact import Exact, exact_answer
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.labelled import Pair, pairs_of
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.training import Result, kernel_for, solve_pairs
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched

Outcome = Classifier | NotSeparable | NotCertified | InputError | None

NEEDS_A_W = "That needs a w, which only the linear machine has."


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything that is computed from a document, with one pair of classes selected or none.

    With two classes, the pair is always selected. With more, `pair` is None unless the user
    inspects one. `points`, `outcome`, `rule`, `machine` and `overlap` refer to the selected pair,
    or to all classes if there is none. `everyone`, `whole` and `classifier` always refer to all.
    """

    document: Document
    table: Table  # with the edits applied
    selection: Selection
    encoder: Encoder  # turns rows into points, without standardising them
    everyone: Points
    pair: Pair | None
    whole: Outcome = None  # the outcome for all classes; None before training
    results: Mapping[Pair, Result] = field(default_factory=dict)

    @property
    def dataset(self) -> Dataset:
        return self.selection.dataset

    @property
    def has_several_classes(self) -> bool:
        return len(self.everyone.classes) > 2

    @cached_property
    def points(self) -> Points:
        return self.everyone if self.pair is None else self.everyone.of_pair(self.pair)

    @cached_property
    def outcome(self) -> Outcome:
        if self.pair is None or not (self.results and self.has_several_classes):
            return self.whole
        result = self.results[self.pair]
        return Classifier((result,)) if isinstance(result, Machine) else result

    @property
    def classifier(self) -> Classifier | None:
        """The classifier for all classes, whichever pair is selected."""
        return self.whole if isinstance(self.whole, Classifier) else None

    @property
    def rule(self) -> Classifier | None:
        return self.outcome if isinstance(self.outcome, Classifier) else None

    @property
    def machine(self) -> Machine | None:
        return self.rule.machines[0] if self.rule and self.pair else None

    @property
    def linear(self) -> LinearMachine | None:
        """The selected pair's SVM, if it is linear."""
        return self.machine if isinstance(self.machine, LinearMachine) else None

    @property
    def curved(self) -> KernelMachine | None:
        """The selected pair's SVM, if it has a nonlinear kernel."""
        return self.machine if isinstance(self.machine, KernelMachine) else None

    @property
    def overlap(self) -> NotSeparable | None:
        return self.outcome if isinstance(self.outcome, NotSeparable) else None

    @cached_property
    def exact(self) -> Exact | ExactPolynomial | None:
        return exact_answer(self.machine) if self.machine else None

    @cached_property
    def default_gamma(self) -> float:
        """The γ that the kernel uses when the user sets none."""
        settings = replace(self.document.settings, gamma=None)
        if self.whole is None or isinstance(self.whole, InputError):  # the variance could overflow
            return 1.0
        kernel = kernel_for(self.encoder, self.everyone, settings)
        return kernel.gamma if kernel else 1.0

    @cached_property
    def trained(self) -> TrainedModel:
        """The model for all classes. If training failed, this raises its error."""
        return TrainedModel.of(self.table, self.document.choices, self.required_classifier())

    def required_classifier(self) -> Classifier:
        """Like `classifier`, but raise the error if training failed."""
        if isinstance(self.whole, Exception):
            raise self.whole
        assert self.whole is not None
        return self.whole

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

    def looking_at(self, names: tuple[str, str] | None) -> "Analysis":
        """Select this pair out of three or more classes. None or an unknown name selects all."""
        classes = self.everyone.classes
        if not self.has_several_classes:
            return self
        if names is None or not set(names) <= set(classes):
            return replace(self, pair=None)
        first, second = sorted(map(classes.index, names))
        return replace(self, pair=(first, second))


def unsolved(document: Document, earlier: Analysis | None = None) -> Analysis:
    """Prepare the document's points for training, reusing those of `earlier` if they match."""
    if earlier is not None and document.same_points(earlier.document):
        table, selection = earlier.table, earlier.selection
        encoder, everyone = earlier.encoder, earlier.everyone
    else:
        table = edited(document.table, document.edits)
        selection = select(table, document.choices, document.edits.removed)
        encoder = Encoder.learn(selection.dataset)
        everyone = encoder.points(selection.dataset)
    pair = (0, 1) if len(everyone.classes) == 2 else None
    return Analysis(document, table, selection, encoder, everyone, pair)


def solved(
    analysis: Analysis, earlier: Analysis | None = None, watch: Watch = unwatched
) -> Analysis:
    """Train, with a warm start from `earlier` if possible. Any thread may call this."""
    settings, everyone = analysis.document.settings, analysis.everyone
    if earlier is None or not earlier.document.same_columns(analysis.document):
        earlier = analysis
    if earlier.everyone is everyone and earlier.whole is not None:
        before = earlier.document.settings
        if before == settings:
            return replace(analysis, whole=earlier.whole, results=earlier.results)
        if earlier.classifier and replace(before, threshold=settings.threshold) == settings:
            kept = {m.pair: replace(m, settings=settings) for m in earlier.classifier.machines}
            return replace(analysis, whole=_combine_pairs(kept, everyone), results=kept)
    starts = [result for result in earlier.results.values() if isinstance(result, Machine)]
    try:
        found = list(solve_pairs(analysis.encoder, everyone, settings, starts, watch))
    except InputError as refusal:
        return replace(analysis, whole=refusal.with_traceback(None))
    results = dict(zip(pairs_of(len(everyone.classes)), found, strict=True))
    return replace(analysis, whole=_combine_pairs(results, everyone), results=results)


def _combine_pairs(results: Mapping[Pair, Result], everyone: Points) -> Outcome:
    """A classifier of all pairs' SVMs, or the error of the first pair that failed."""
    machines = []
    for pair, result in results.items():
        if isinstance(result, NotSeparable):
            return NotSeparable(everyone.members(pair)[result.points], result.weights)
        if isinstance(result, NotCertified):
            return result
        machines.append(result)
    return Classifier(tuple(machines))
