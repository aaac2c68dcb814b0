import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">
Sub Resolve(folder)
  On Error GoTo failed
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  Dim saving(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  saving(0).Name = "FilterName" : saving(0).Value = "OpenDocument Text Flat XML"
  dispatcher = createUnoService("com.sun.star.frame.DispatchHelper")
  For Each verb In Array("Accept", "Reject")
    document = StarDesktop.loadComponentFromURL(folder + "/given.docx", "_blank", 0, hidden())
    order = ".uno:" + verb + "AllTrackedChanges"
    dispatcher.executeDispatch(document.CurrentController.Frame, order, "", 0, Array())
    document.storeToURL(folder + "/" + verb + ".fodt", saving())
    document.close(True)
  Next
failed:
  StarDesktop.terminate()
End Sub
</script:module>"""
RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="a" Target="{}" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}"/>'
    "</Relationships>"
)
TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


class LibreOffice:
    def __init__(self, folder):
        self.folder, self.profile = folder, folder / "profile"

    def run(self, *arguments):
        program = shutil.which("soffice")
        assert program, "these tests need LibreOffice Writer's soffice on PATH"
        own = f"-env:UserInstallation={self.profile.as_uri()}"
        command = [program, own, "--headless", "--norestore", *arguments]
        subprocess.run(command, check=True, capture_output=True, timeout=180)

    def save_as_docx(self, path):
        self.run("--convert-to", "docx", "--outdir", self.folder, path)
        return (self.folder / f"{path.stem}.docx").read_bytes()

    def resolve(self, data):
        """The document as flat XML after Accept All, and after Reject All."""
        (self.profile / "user/basic/Standard/Module1.xba").write_text(MACRO)
        (self.folder / "given.docx").write_bytes(data)
        saved = [self.folder / f"{verb}.fodt" for verb in ("Accept", "Reject")]
        for path in saved:
            path.unlink(missing_ok=True)
        self.run(f'macro:///Standard.Module1.Resolve("{self.folder.as_uri()}")')
        return [path.read_bytes() for path in saved]


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    return LibreOffice(tmp_path_factory.mktemp("libreoffice"))


@pytest.fixture(scope="session")
def saved_by_libreoffice(libreoffice):
    return libreoffice.save_as_docx(Path(__file__).with_name("essay.fodt"))


@pytest.fixture(scope="session")
def pack():
    """Make a .docx file from the XML of a body."""

    def packed(body, styles="", namespace=TRANSITIONAL, before=""):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            write, space = archive.writestr, f'xmlns:w="{namespace}"'
            write("_rels/.rels", RELATIONS.format("/word/Main.xml", "officeDocument"))
            write("word/_rels/Main.xml.rels", RELATIONS.format("styles.xml", "styles"))
            write("word/styles.xml", f"<w:styles {space}>{styles}</w:styles>")
            write(
                "word/Main.xml", f"{before}<w:document {space}><w:body>{body}</w:body></w:document>"
            )
        return buffer.getvalue()

    return packed
