"""Converts Unicode text and formulas to LaTeX that pdflatex can compile."""

import re

_SYMBOLS = {
    "α": r"\alpha ",
    "β": r"\beta ",
    "ε": r"\varepsilon ",
    "ν": r"\nu ",
    "ρ": r"\rho ",
    "ξ": r"\xi ",
    "φ": r"\varphi ",
    "γ": r"\gamma ",
    "θ": r"\theta ",
    "λ": r"\lambda ",
    "δ": r"\delta ",
    "η": r"\eta ",
    "μ": r"\mu ",
    "π": r"\pi ",
    "σ": r"\sigma ",
    "τ": r"\tau ",
    "ω": r"\omega ",
    "Δ": r"\Delta ",
    "Ω": r"\Omega ",
    "Σ": r"\sum ",
    "‖": r"\|",
    "·": r"\cdot ",
    "−": "-",
    "≥": r"\ge ",
    "≤": r"\le ",
    "≈": r"\approx ",
    "∞": r"\infty ",
    "…": r"\dots ",
    "′": "'",
}
_SCRIPTS = {
    "_": str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼ", "0123456789ij"),
    "^": str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"),
}
_SCRIPT = re.compile("(?P<low>[₀-₉ᵢⱼ]+)|[⁰¹²³⁴-⁹⁻]+")
_ESCAPES = {
    **{character: "\\" + character for character in "{}$&#_%"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    "[": "{[}",
    "]": "{]}",
    **{symbol: rf"\ensuremath{{{command.strip()}}}" for symbol, command in _SYMBOLS.items()},
    "Σ": r"\ensuremath{\Sigma}",
}
_LATIN = {chr(code) for code in (*range(0x20, 0x7F), *range(0xC0, 0x17F))} - set("ĦħĸĿŀŉŦŧ")
_SUPPORTED = _LATIN | set("ȘșȚț¡¿ªº«»„°µ£€¥§±⁰¹²³⁴⁵⁶⁷⁸⁹⁻“”‘’–—₀₁₂₃₄₅₆₇₈₉ᵢⱼ") | set(_SYMBOLS)
_NEEDS_T1 = set('ÐðÞþĄąĐđĘęĮįŊŋŲų«»„"_^~')  # LaTeX's default fonts lack or only approximate these


def can_typeset(name: str) -> bool:
    """Whether pdflatex can typeset every character of the name."""
    return set(" ".join(name.split())) <= _SUPPORTED


def text(plain: str) -> str:
    """Escapes text so that it prints as typed. `can_typeset` must be true of it."""
    escaped = "".join(_ESCAPES.get(character, character) for character in plain)
    escaped = re.sub(r"([-,])(?=\1)", r"\1{}", re.sub(r"\s+", " ", escaped))  # no ligatures
    return _SCRIPT.sub(lambda match: rf"\ensuremath{{{{}}{_script(match)}}}", escaped)


def box(plain: str) -> str:
    """Like `text`, but for use in math mode. It needs no package."""
    font = r"\fontencoding{T1}\selectfont " if _NEEDS_T1 & set(plain) else ""
    return rf"\mbox{{{font}{text(plain)}}}"


def formula(unicode: str) -> str:
    """Converts one of the app's own formulas to math mode. It is not safe for a user's text."""
    result = re.sub(r"√(\d+)", r"\\sqrt{\1}", unicode)
    # A stacked fraction needs no brackets.
    result = re.sub(r"\((\d+/\d+)\)(?=·?[xwαE])", r"\1", result)
    result = re.sub(r"(?<![\d.])(\d+)/(\d+)(?![\d.])", r"\\tfrac{\1}{\2}", result)
    result = re.sub(r"(?<=\d)e([-−]?\d+)", r"\\times 10^{\1}", result)
    result = re.sub(r"\b(max|exp)\b", r"\\\1", _SCRIPT.sub(_script, result))
    return "".join(_SYMBOLS.get(character, character) for character in result)


def comment(plain: str) -> str:
    return "% " + "".join(character if character.isprintable() else " " for character in plain)


def _script(match: re.Match[str]) -> str:
    mark = "_" if match["low"] else "^"
    return f"{mark}{{{match[0].translate(_SCRIPTS[mark])}}}"
