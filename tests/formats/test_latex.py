import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emendo.formats.layouts import find_passages


def prose(text):
    found = find_passages(text, "latex")
    return [" ".join(passage.text.replace("\ufffc", "§").split()) for passage in found]


CASES = [
    (r"One \emph{two {\bf three}} \textcolor{red}{four}.", ["One two three four."]),
    (r"See~\citep[p.~4][]{teh,b} and \ref{teh}\label{teh}.", ["See § and §."]),
    (r"Let $a \text{teh $b$}$, \(c\) and $d$$e$ be.", ["Let §, § and § be."]),
    (r"So \[ teh. \] Then $$teh$$ go.", ["So §", "Then §", "go."]),
    (r"So \begin{align*} teh \\ teh \end{align*} where", ["So §", "where"]),
    (r"\newcommand{\bx}{\begin{equation}}\def\ex{\end{equation}}So \bx teh \ex ok", ["So §", "ok"]),
    (r"\section*[teh]{A title}\label{a}Text.", ["A title", "Text."]),
    ("One % teh {\n  two, 5\\% th%\nree.\n% teh\n\nFour.", ["One two, 5% three.", "Four."]),
    (r"Use \verb|{teh%| or \url{a.b/%20} or \lstinline{teh}, ok.", ["Use § or § or §, ok."]),
    (r"Use \mintinline{c}{teh} or {\tt teh} or \texttt{teh}.", ["Use § or § or §."]),
    (r"\caption{See \href{a.b/%20}{the site}.} Text.", ["See the site.", "Text."]),
    ("A.\n\\begin{verbatim}\n$ teh {\n\n%\\end{verbatim}\nB.", ["A.", "B."]),
    (r"\lstnewenvironment{sh}{}{}\begin{sh}teh\end{sh}B.", ["B."]),
    (r"\begin{itemize}[teh]\item one \item[teh] two\end{itemize}", ["one", "two"]),
    (
        r"\begin{tabular}{ll}a b & \multicolumn{1}{c}{c} \\[2pt] \hline d\end{tabular}",
        ["a b", "c", "d"],
    ),
    (r"A na\"ive G{\"o}del, Erd\H{o}s, \'Ecole and \c cb.", ["A § §, §, § and §."]),
    (r"The $n$th \LaTeX{} \mine [1] \own[a]{teh}{teh} is", ["The § § § [1] § is"]),
    (r"An $n$-gram \input teh \def\a#1,#2{teh}\csname teh\endcsname.", ["An §-gram § §."]),
    (r"\newcommand*\a[1]{teh}See \path{a}\ or \own{\} teh}.", ["See § or §."]),
    (r"``Yes''---no \dots{} A\&B", ["“Yes”—no … A&B"]),
    (r"It\footnote{A note.} is. More.", ["A note.", "It is. More."]),
    (r"A \iffalse teh \ifx a \fi teh \fi B \vskip 2pt plus 1fil C", ["A B", "C"]),
    ("An open $ teh\n\nNext \\own{teh\n\nLast.\\", ["An open §", "Next §", "Last.§"]),
    (
        "\ufeff\\documentclass{teh}\n\\def\\a{teh} teh\n\\title{A title}\n"
        "\\begin{document}\nText.\n\\end{document}\nteh",
        ["A title", "Text."],
    ),
    (r"我用\LaTeX 写\emph{论文}\cite{a}。\item中文", ["我用§写论文§。", "中文"]),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "expected"), CASES)
def test_finds_the_prose(text, expected, line_end):
    assert prose(text.replace("\n", line_end)) == expected


PARTS = [*"{}$[]%&~\\\n é我", "\r\n", "word", r"\emph", r"\section", r"\footnote", r"\verb", r"\'"]
PARTS += [r"\begin{a}", r"\end{a}", r"\begin{align}", r"\item", r"\tt", r"\href", r"\def", ". "]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_any_text_gives_its_prose_once_and_never_a_command(text):
    spans = []
    commands = {at for one in re.finditer(r"\\(?:[a-z]+|.)", text) for at in range(*one.span())}
    for passage in find_passages(text, "latex"):
        for at, shown in enumerate(passage.text):
            spans.append(passage.source_span(at))
            if shown.isalpha():
                assert text[slice(*spans[-1])] == shown
                assert spans[-1][0] not in commands or r"\verb" in text
    assert all(one[1] <= other[0] for one, other in pairwise(sorted(spans)))


PAPER = r"""\documentclass{article}
\usepackage[recieved]{teh}
\begin{document}
\section{The begining}\label{sec:begining}
We recieved the data from \citet{recieved2020}, and the list of
items are long (see Figure~\ref{fig:teh}). % We recieved it.
She \emph{go} to school every day.\footnote{It is a beautifull place.} The error is
\begin{equation}
  e = \mathrm{teh}(x),
\end{equation}
where $x$ is the input. The results of the test\footnote{See the apendix.} are good.
\begin{itemize}
  \item a diffrent method
\end{itemize}
\end{document}
"""


def test_a_paper_is_corrected_only_in_its_prose(command, tmp_path):
    expected = PAPER
    for wrong, right in [
        ("The begining", "The beginning"),
        ("recieved the", "received the"),
        ("items are", "items is"),
        ("{go}", "{goes}"),
        ("beautifull", "beautiful"),
        ("diffrent", "different"),
        ("apendix", "appendix"),
    ]:
        expected = expected.replace(wrong, right)
    (tmp_path / "paper.TEX").write_bytes(PAPER.encode())
    assert command("correct", tmp_path / "paper.TEX") == (0, expected, "")
    assert command("correct", "--latex", stdin=PAPER).out == expected
