"""The list of tasks, in the order in which they are offered."""

from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task

_TASKS: tuple[type[Task], ...] = (Classification, Regression, Outliers)
TASKS = {task.NAME: task for task in _TASKS}
