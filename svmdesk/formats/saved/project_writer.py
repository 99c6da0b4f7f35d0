"""Turns a document and its view into a project's manifest and arrays.

Every key is written out, so that a new field cannot change the format unnoticed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.document import Document
from svmdesk.data.lesson import LessonScene
from svmdesk.data.pin import Pin
from svmdesk.data.project import Project
from svmdesk.data.samples import Sample
from svmdesk.data.sparse import block_of
from svmdesk.data.stage import Stage
from svmdesk.data.table import Column, Table
from svmdesk.data.view_state import ViewState
from svmdesk.formats.saved.project_plan import plan_as_json
from svmdesk.formats.saved.stored_kernel import kernel_as_json
from svmdesk.formats.saved.stored_practice import practice_as_json
from svmdesk.formats.saved.stored_taming import taming_as_json
from svmdesk.model.settings import Settings

Described = dict[str, Any]


class Writer:
    """Builds the manifest, and meanwhile collects the arrays that go beside it."""

    def __init__(self) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}
        self.tables: list[Table] = []  # each once, however many scenes show it

    def describe(self, project: Project) -> Described:
        document, lesson = project.document, project.lesson
        self.tables = [document.table]
        scenes = [self._scene(*each) for each in enumerate(lesson.scenes)]
        others = enumerate(self.tables[1:], 1)
        return {
            "table": self._table("", document.table),
            **self._work("", document, project.view),
            "tables": [self._table(f"tables/{number}/", table) for number, table in others],
            "scenes": scenes,
            "scene": lesson.position,
        }

    def _scene(self, index: int, scene: LessonScene) -> Described:
        if scene.document.table not in self.tables:
            self.tables.append(scene.document.table)
        return {
            "title": scene.script.title,
            "caption": scene.script.caption,
            "controls": sorted(scene.script.controls),
            "reveals_lines": scene.script.reveals_lines,
            "is_text_only": scene.script.is_text_only,
            "stage": self._stage(f"scenes/{index}/", scene.stage),
            "table": self.tables.index(scene.document.table),
            **self._work(f"scenes/{index}/", scene.document, scene.view),
        }

    def _stage(self, folder: str, stage: Stage) -> Described:
        self.arrays[f"{folder}selected.i8"] = np.array(stage.selected, np.int64)
        return {
            "page": stage.page,
            "tab": stage.tab,
            "panel": stage.panel,
            "has_points_table": stage.has_points_table,
            "probe": stage.probe,
        }

    def _table(self, folder: str, table: Table) -> Described:
        self.arrays[f"{folder}lines.i8"] = table.lines
        if (block := block_of(table)) is not None:
            views = block.matrix[block.sources[block.sources >= 0]]
            self.arrays[f"{folder}sparse/numbers.f8"] = views.data
            self.arrays[f"{folder}sparse/rows.i4"] = views.indices
            self.arrays[f"{folder}sparse/starts.i8"] = views.indptr
        columns = [
            column.name if column.view else self._column(f"{folder}columns/{index}", column)
            for index, column in enumerate(table.columns)
        ]
        return {
            "name": table.name,
            "columns": columns,
            "has_header": table.has_header,
            "decimal": table.decimal,
            "sheet": table.sheet,
            "sparse": table.sparse,
            "encoding": table.encoding,
            "is_encoding_assumed": table.is_encoding_assumed,
            "transposed": table.transposed,
            "notes": table.notes,
            "record_offset": table.record_offset,
        }

    def _column(self, prefix: str, column: Column) -> Described:
        self.arrays[f"{prefix}/numbers.f8"] = column.numbers
        if column.codes is not None:
            self.arrays[f"{prefix}/codes.i4"] = column.codes
        return {
            "name": column.name,
            "header": column.header,
            "texts": None if column.codes is None else column.texts,
            "position": column.position,
            "role": column.role,
            "declared": column.declared,
        }

    def _work(self, folder: str, document: Document, view: ViewState) -> Described:
        edits, patches = document.edits, {}
        self.arrays[f"{folder}removed.i8"] = edits.removed
        for index, patch in edits.patches.items():
            self.arrays[f"{folder}patches/{index}/rows.i8"] = patch.rows
            patches[index] = self._column(f"{folder}patches/{index}", patch.cells)
        return {
            "added": edits.added,
            "patches": patches,
            "plan": plan_as_json(document.plan),
            "settings": _settings(document.settings),
            "lines": [
                {
                    "name": line.name,
                    "features": line.features,
                    "w": line.w,
                    "b": line.b,
                    "handles": line.handles,
                }
                for line in document.lines
            ],
            "view": _view(view),
            "search": _search(document),
            "sample": document.sample and _sample(document.sample),
            "practice": document.practice and practice_as_json(document.practice),
        }


def _settings(settings: Settings) -> Described:
    return {
        "hard": settings.hard,
        "C": settings.C,
        "standardize": settings.standardize,
        "balanced": settings.balanced,
        "kernel": settings.kernel,
        "gamma": settings.gamma,
        "degree": settings.degree,
        "coef0": settings.coef0,
        "threshold": settings.threshold,
        "weigh_columns": settings.weigh_columns,
        "epsilon": settings.epsilon,
        "log_target": settings.log_target,
        "nu": settings.nu,
    }


def _sample(sample: Sample) -> Described:
    return {
        "generator": sample.generator,
        "noise": sample.noise,
        "size": sample.size,
        "seed": sample.seed,
    }


def _search(document: Document) -> Described | None:
    """A candidate stores only what a search varies. Its other settings are the chosen one's."""
    tuning = document.tuning
    if tuning is None or tuning.table is not document.table:
        return None
    search = tuning.search
    return {
        "label": tuning.label,
        "chosen": _settings(search.best.settings),
        "candidates": [
            {
                "kernel": each.settings.kernel,
                "C": each.settings.C,
                "gamma": each.settings.gamma,
                "weigh_columns": each.settings.weigh_columns,
                "epsilon": each.settings.epsilon,
                "log_target": each.settings.log_target,
                "score": each.score,
                "accuracy": each.accuracy,
                "folds": each.folds,
            }
            for each in search.candidates
        ],
        "error": search.error,
        "folds": search.folds,
        "baseline": search.baseline,
        "corrected": search.corrected,
        "chooser": search.chooser,
        "is_finished": search.is_finished,
        "is_current": document.current_search is not None,
    }


def _view(view: ViewState) -> Described:
    return {
        "ranges": view.ranges,
        "equal_axes": view.equal_axes,
        "snap": view.snap,
        "hidden_layers": sorted(view.hidden_layers),
        "extra_layers": sorted(view.extra_layers),
        "pair": view.pair,
        "answer_hidden": view.answer_hidden,
        "pin": view.pin and _pin(view.pin),
        "beside": view.beside,
        "turn": view.turn,
        "trial": view.trial,
        "fold": view.fold,
    }


def _pin(pin: Pin) -> Described:
    return {
        "title": pin.title,
        "features": pin.features,
        "weights": pin.weights,
        "b": pin.b,
        "offset": pin.offset,
        "scale": pin.scale,
        "taming": taming_as_json(pin.taming),
        "kernel": pin.kernel and kernel_as_json(pin.kernel),
        "vectors": pin.vectors,
    }
