"""Time what the document formats add to correcting: reading, and writing tracked changes.

    python benchmarks/documents.py

No model runs. Each paragraph has 30 words, and each of the Word file's has two edits.
"""

import io
import re
import time
import zipfile

from emendo import Edit
from emendo.formats.docx import WordDocument
from emendo.formats.layouts import find_passages

SENTENCE = ("We ", "recieved", " the parcel on Monday, and we opened it the next day at home. ")
LATEX = "{}\\emph{{{}}}{}".format(*SENTENCE) + "See $x^2$ in~\\cite{a} for more on what was in it, "
RUNS = "".join(f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>' for text in SENTENCE)
SCHEMAS = "http://schemas.openxmlformats.org"


def word_file(paragraphs: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="a.xml"/>'
            "</Relationships>",
        )
        body = f"<w:p>{RUNS * 2}</w:p>" * paragraphs
        space = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
        archive.writestr("a.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
    return buffer.getvalue()


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


def main() -> None:
    print("| Words | Read .docx | Write tracked changes | Read LaTeX |\n|---|---|---|---|")
    list(find_passages(LATEX, "latex"))  # imports the reader
    for paragraphs in (100, 1_000, 10_000):
        document, reading = timed(WordDocument.from_bytes, word_file(paragraphs))
        edits = [Edit(*one.span(), "received") for one in re.finditer("recieved", document.text)]
        _, writing = timed(document.to_bytes, edits)
        source = f"{LATEX}and why it came late.\n\n" * paragraphs
        _, latex = timed(lambda text: list(find_passages(text, "latex")), source)
        print(f"| {paragraphs * 30:,} | {reading:.2f} s | {writing:.2f} s | {latex:.2f} s |")


if __name__ == "__main__":
    main()
