"""Shows and hides the picture's layers, and pins a boundary for comparison."""

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.hulls import has_hulls
from svmdesk.drawing.picture.layers.pinned import can_be_pinned, pin_of
from svmdesk.drawing.shapes.style import EXTRA_LAYERS, Layer
from svmdesk.workspace.workspace import Workspace

_REGRESSION_TITLES = {
    Layer.SIDES: "Colours of the prediction",
    Layer.BOUNDARY: "Prediction",
    Layer.MARGIN_LINES: "Edges of the tube",
    Layer.MARGIN_BAND: "Tube and its width",
    Layer.ALPHA_RINGS: "Ring sizes by |β|",
}


def shows_layer(view: ViewState, layer: Layer) -> bool:
    """Whether the layer is switched on. Extra layers are off by default, and the rest on."""
    if layer in EXTRA_LAYERS:
        return layer.name in view.extra_layers
    return layer.name not in view.hidden_layers


def set_layer(workspace: Workspace, layer: Layer, on: bool) -> None:
    if on != shows_layer(workspace.view, layer):
        toggle_layer(workspace, layer)


def toggle_layer(workspace: Workspace, layer: Layer) -> None:
    if layer in EXTRA_LAYERS:
        workspace.change_view(extra_layers=workspace.view.extra_layers ^ {layer.name})
    else:
        workspace.change_view(hidden_layers=workspace.view.hidden_layers ^ {layer.name})


def layer_applies(figure: Figure, layer: Layer) -> bool:
    """Whether this kind of picture has the layer at all."""
    analysis = figure.analysis
    if layer in figure.absent_layers:
        return False
    if layer is Layer.OTHER_CLASSES:
        return analysis.has_several_classes
    if layer is Layer.HULLS:
        return has_hulls(figure)
    if layer is Layer.BUMP:
        return not analysis.document.settings.is_linear and figure.plane.shows_features
    if layer is Layer.PROJECTION:
        return analysis.document.settings.is_linear
    return layer is not Layer.ALPHA_RINGS or analysis.pair is not None or not analysis.has_classes


def layer_title(figure: Figure, layer: Layer) -> str:
    """The layer's name in the words of the figure's task."""
    if not figure.predicts_numbers:
        return layer.value
    return _REGRESSION_TITLES.get(layer, layer.value)


def can_pin(workspace: Workspace) -> bool:
    """Whether the Pin command applies: there is a boundary to pin, or a pin to remove."""
    return workspace.view.pin is not None or can_be_pinned(workspace.figure)


def toggle_pin(workspace: Workspace) -> None:
    if workspace.view.pin is not None:
        workspace.change_view(pin=None)
    elif (pin := pin_of(workspace.figure)) is not None:
        workspace.change_view(pin=pin)
        workspace.said.emit("Pinned. Change a point or a setting, and compare.")
