"""Puts a lesson's web page together.

The markup alone is the whole lesson, for print and for browsers without JavaScript. The script
turns it into steps, and swaps in the frames that the controls choose.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from importlib.resources import files

from svmdesk.export.lesson.caption import caption_html, formula_html
from svmdesk.export.lesson.figure import figure_pieces
from svmdesk.export.lesson.frames import Control, SceneFrames
from svmdesk.export.lesson.svg import Definitions
from svmdesk.formats.marks import HTML_GENERATOR
from svmdesk.phrasing.captions import LIVE, formulas_in


def lesson_html(title: str, scenes: Iterable[SceneFrames]) -> str:
    shared, sections, links = Definitions(), [], []
    for number, scene in enumerate(scenes, 1):
        name = escape(scene.stored.slide.scene.script.title)
        links.append(f'<li><a href="#scene-{number}" dir="auto">{name}</a></li>')
        sections.append(_section(scene, number, name, shared))
    style, script = (
        files("svmdesk.resources").joinpath(name).read_text("utf-8")
        for name in ("lesson.css", "lesson.js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
{HTML_GENERATOR}
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script>{script}</script>
</head>
<body>
{shared.svg}
<header>
<h1 dir="auto">{escape(title)}</h1>
<details id="contents" open><summary>Scenes</summary>
<nav aria-label="Scenes"><ol>{"".join(links)}</ol></nav>
</details>
</header>
<main>
{"".join(sections)}</main>
<nav id="steps" aria-label="Steps">
<progress max="{len(links)}" aria-hidden="true"></progress>
<button id="back" type="button" title="Left arrow or Page Up">Back</button>
<span id="place" aria-live="polite"></span>
<button id="next" type="button" title="Right arrow or Page Down">Next</button>
</nav>
</body>
</html>
"""


def _section(scene: SceneFrames, number: int, name: str, shared: Definitions) -> str:
    slide, question = scene.stored.slide, scene.question
    script = slide.scene.script
    toggle = reveal = figures = ""
    if not script.is_text_only:
        figures = "".join(
            f'<figure class="{kind}">{"".join(figure_pieces(each, shared))}</figure>'
            for kind, each in (("question", question), ("answer", slide))
            if each is not None
        )
    if question is not None:  # a checkbox reveals the answer without the script too
        toggle = f'<input class="reveal" id="reveal-{number}" type="checkbox" autocomplete="off">'
        reveal = f'<label class="reveal" for="reveal-{number}">Show the answer</label>'
    asked = None if question is None else question.values
    kind = "scene text" if script.is_text_only else "scene"
    return f"""<section class="{kind}" id="scene-{number}" data-steps="{script.steps}">
<h2 tabindex="-1"><a href="#scene-{number}" title="A link to this scene">{number}</a> \
<span dir="auto">{name}</span></h2>
{toggle}<div class="body"><div class="words"><div class="caption" aria-live="polite">
{caption_html(script.caption, slide.values, asked, shared)}
</div>{reveal}</div>
{figures}{_controls(scene, number, shared)}</div>
</section>
"""


def _controls(scene: SceneFrames, number: int, shared: Definitions) -> str:
    if not scene.controls:
        return ""
    rows = "".join(
        _control(control, f"control-{number}-{index}", reading or "")
        for index, (control, reading) in enumerate(
            zip(scene.controls, scene.stored.readings, strict=True)
        )
    )
    return f'<div class="controls answer" data-frames="{_packed(scene, shared)}">{rows}</div>'


def _control(control: Control, name: str, reading: str) -> str:
    title, common = escape(control.title), f'id="{name}" autocomplete="off"'
    if control.choices:
        options = "".join(
            f"<option{' selected' * (index == control.start)}>{escape(choice)}</option>"
            for index, choice in enumerate(control.choices)
        )
        field = f"<select {common}>{options}</select>"
    else:
        field = (
            f'<input {common} type="range" min="0" max="{control.positions - 1}" '
            f'value="{control.start}"><output for="{name}">{escape(reading)}</output>'
            f'<button type="button" class="play" aria-label="Play {title}" aria-pressed="false">'
            "</button>"
        )
    return f'<div class="control"><label for="{name}">{title}</label>{field}</div>'


def _packed(scene: SceneFrames, shared: Definitions) -> str:
    """The frames as deflated JSON in base 64. Their markup is lists of indices of `pieces`."""
    pieces: dict[str, int] = {}

    def indices(markup: Iterable[str]) -> list[int]:
        return [pieces.setdefault(piece, len(pieces)) for piece in markup]

    formulas = formulas_in(scene.stored.slide.scene.script.caption)
    live = [formula for formula in formulas if LIVE.search(formula.tex)]
    frames = [
        {
            "figure": indices(figure_pieces(slide, shared)),
            "live": indices(formula_html(formula, slide.values, shared) for formula in live),
            "readings": readings,
        }
        for slide, readings in scene.frames
    ]
    data = {"pieces": list(pieces), "frames": frames, "places": scene.places}
    return b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 9)).decode()
