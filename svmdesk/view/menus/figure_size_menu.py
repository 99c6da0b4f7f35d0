"""The submenu that sets the size of exported and copied figures."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from svmdesk.drawing.shapes.page_size import NAMED_SIZES
from svmdesk.view.commands.menu_builder import DynamicMenu

if TYPE_CHECKING:
    from svmdesk.view.shell.exporter import Exporter


def figure_size_menu(exporter: Callable[[], "Exporter"]) -> DynamicMenu:
    def entries() -> list[tuple[str, Callable[[], object]]]:
        chosen = exporter().figure_size
        sizes = {"Standard": None} | {f"{name.title()}, {s}": s for name, s in NAMED_SIZES.items()}
        if chosen not in sizes.values():
            sizes[str(chosen)] = chosen
        return [
            *(
                (
                    f"{title}  ✓" if size == chosen else title,
                    partial(exporter().set_figure_size, size),
                )
                for title, size in sizes.items()
            ),
            ("Another size…", exporter().ask_for_figure_size),
        ]

    return DynamicMenu("Figure si&ze", entries)
