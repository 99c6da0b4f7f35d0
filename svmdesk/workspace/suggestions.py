"""What to try with each example, in a line."""

from svmdesk.workspace.workspace import Workspace

SUGGESTIONS = {
    "Two classes": "Slide C or drag a point, and watch the margin.",
    "Separable": "Try dragging a ringed point, then any other. Only the ringed ones move the line.",
    "Overlapping": "Try dragging a point, or the C slider: a smaller C buys a wider margin.",
    "One outlier": "Try Hard margin, and see what one stray circle does to the line.",
    "XOR": "No line helps here. Try the Polynomial kernel, then Views > Lift.",
    "A rare class": "Try Options > Balance classes. Without it, every point is called a square.",
    "Iris": "Try Hard margin, for the proof that these two species overlap.",
    "Three species of iris": "Try setosa against virginica: click their names in the legend.",
    "Rings": "Open Views > Lift and turn it with the mouse: up there, the boundary is flat.",
    "Moons": "Try the γ slider: too small misses the bend, and too large circles each point.",
    "A spiral": "Try lowering γ until the boundary can no longer follow the arms.",
    "A noisy sine": "Try the ε slider: a wider tube needs fewer support vectors.",
    "A line with an outlier": "Try dragging the outlier down a little: only least squares follows.",
    "A cloud with strays": "Try the ν slider: at most that share of the points is left outside.",
}


def suggestion_for(workspace: Workspace) -> str:
    """Empty unless an example is open. A scene has its caption instead, and a hard margin no C."""
    if not workspace.is_example or workspace.lesson.scenes:
        return ""
    text = SUGGESTIONS.get(workspace.document.table.name.removeprefix("Example: "), "")
    return "" if workspace.document.settings.hard and "C" in text.split() else text
