"""What LaTeX's common commands and environments mean for the prose in and round them."""

import re

# Commands whose last argument is prose, with the number of arguments in braces before it.
INLINE = {
    **dict.fromkeys(
        "emph textbf textit textsl textsc textsf textrm textup textmd textnormal text underline"
        " uline ul hl mbox fbox enquote alert only uncover visible".split(),
        0,
    ),
    **dict.fromkeys("href textcolor colorbox".split(), 1),
}
BLOCKS = {
    **dict.fromkeys(
        "title subtitle part chapter section subsection subsubsection paragraph subparagraph"
        " frametitle framesubtitle".split(),
        ("heading", 0),
    ),
    **dict.fromkeys("caption subcaption abstract footnotetext centerline".split(), ("item", 0)),
    **dict.fromkeys("captionof parbox scalebox".split(), ("item", 1)),
    **dict.fromkeys("multicolumn multirow resizebox".split(), ("item", 2)),
}
NOTES = frozenset("footnote endnote thanks marginpar".split())

# Commands that print nothing: declarations, which take no argument, and those that take some.
DECLARATIONS = frozenset(
    "em it bf sl sc sf rm itshape bfseries slshape scshape sffamily rmfamily upshape mdseries"
    " normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
    " centering raggedright raggedleft noindent indent protect relax xspace sloppy pause"
    " / @ ! -".split()
)
DEFINITIONS = frozenset("newcommand renewcommand providecommand DeclareRobustCommand".split())
SILENT = DEFINITIONS | frozenset(
    "label index glossary nocite vspace color footnotemark todo linebreak pagebreak nopagebreak"
    " setlength addtolength setcounter addtocounter"
    " newenvironment renewenvironment def gdef edef xdef phantomsection addcontentsline".split()
)
BREAKS = frozenset(
    "par newline newpage clearpage cleardoublepage maketitle tableofcontents listoffigures"
    " listoftables appendix smallskip medskip bigskip vskip vfill hline cline toprule midrule"
    " cmidrule bottomrule tabularnewline includegraphics include bibliography bibliographystyle"
    " printbibliography author date opening closing \\".split()
)
SIGNS = {
    **{sign: sign for sign in "%&$#"},
    **dict.fromkeys([" ", "\n", "\t", ",", ";", ":", "quad", "qquad"], " "),
    **dict.fromkeys(["dots", "ldots", "textellipsis"], "…"),
}
LIGATURES = {"``": "“", "''": "”", "`": "‘", "--": "–", "---": "—", "~": " "}
ACCENTS = frozenset([*"'`^\"~=._uvHcdbrktijloLO", "ss", "ae", "oe", "aa", "AE", "OE", "AA"])
VERBATIM = frozenset("verb Verb lstinline mintinline url path nolinkurl".split())
CODE_FONTS = frozenset(["tt", "ttfamily"])

MATHS = re.compile(r"equation|eqnarray|align|gather|multline|math|matrix|array|cases|split|tikzcd")
NOT_PROSE = re.compile(
    r"verbatim|listing|minted|code|alltt|^comment|algorithm|pseudo|picture|tikz|^axis|forest"
    r"|bibliography|filecontents|quot|^verse|^S(?:input|output|chunk)|^asy|python|keyword|CCSXML",
    re.IGNORECASE,
)
LISTS = re.compile(r"item|enum|list|description|tabu|table|frame|center|flush|title|figure")

_DEFINITION = r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\([A-Za-z]+)\}?\s*\{\s*"
_MATHS_ALIAS = re.compile(rf"{_DEFINITION}\\(begin|end)\{{\w*(?:{MATHS.pattern})\w*\*?\}}\s*\}}")
_CODE_ENVIRONMENT = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|excludecomment|newminted)"
    r"[\[{](\w+)"
)


def maths_aliases(text: str, side: str) -> set[str]:
    r"""The commands that `begin` or `end` displayed maths, as `\be` and `\ee` do by custom."""
    customary = {"begin": ("be", "beq", "bea"), "end": ("ee", "eeq", "eea")}[side]
    return {*customary, *(name for name, own in _MATHS_ALIAS.findall(text) if own == side)}


def code_environments(text: str) -> set[str]:
    return set(_CODE_ENVIRONMENT.findall(text))
