"""A chart as a LaTeX document, which needs only the packages that come with every LaTeX."""

from upcard.formats.chart_csv import chart_rows
from upcard.strategy.chart import Chart
from upcard.strategy.markup import COLOURS

_SPECIALS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # These would join with a second one, into a dash or a quotation mark.
    "-": "-{}",
    ",": ",{}",
}
_PREAMBLE = r"""\documentclass{article}
\usepackage{color,colortbl,graphicx,iftex}
\usepackage[margin=2cm]{geometry}
\pagestyle{empty}
\setlength{\parindent}{0pt}
% A letter that the font lacks is printed as its code point. For other scripts, use LuaLaTeX or XeLaTeX, and name
% a font that has them with fontspec.
\iftutex
\newcommand{\letter}[2]{\iffontchar\font`#1 #1\else\codepoint{#2}\fi}
\else
\usepackage[T1]{fontenc}
\newcommand{\letter}[2]{\ifcsname u8:\detokenize{#1}\endcsname#1\else\codepoint{#2}\fi}
\fi
\newcommand{\codepoint}[1]{{\small[U+#1]}\allowbreak}
\newcommand{\upright}[1]{\rotatebox{90}{#1}}"""


def latex_document(chart: Chart, title: str, about: str, legend: str) -> str:
    header, *rows = chart_rows(chart)
    if chart.exposed:
        header[1:] = [rf"\upright{{{name}}}" for name in header[1:]]
    table = [
        rf"\begin{{tabular}}{{l{'c' * (len(header) - 1)}}}",
        " & ".join(header) + r" \\",
        r"\hline",
        *(" & ".join([hand, *map(_cell, codes)]) + r" \\" for hand, *codes in rows),
        r"\end{tabular}",
    ]
    if chart.exposed:
        table = [r"\setlength{\tabcolsep}{4pt}%", r"\resizebox{\textwidth}{!}{%", *table, "}"]
    heading = [r"\begin{document}", rf"\section*{{\raggedright {_text(title)}}}", _text(about), "", r"\medskip"]
    return "\n".join([_PREAMBLE, *heading, *table, "", rf"\medskip {legend}", r"\end{document}", ""])


def _cell(code: str) -> str:
    return rf"\cellcolor[RGB]{{{','.join(map(str, bytes.fromhex(COLOURS[code[0]][1:])))}}}{code}"


def _text(words: str) -> str:
    return "".join(
        _SPECIALS.get(letter, letter) if letter.isascii() else rf"\protect\letter{{{letter}}}{{{ord(letter):04X}}}"
        for letter in words
    )
