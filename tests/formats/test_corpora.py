import json

import pytest

from emendo import InputError
from emendo.formats.essays import read_essays
from emendo.formats.tsv import read_pairs

PAIRS = [("He go.", "He goes."), ('"Go" he said', '"Go," he said')]


@pytest.mark.parametrize(
    "text",
    [
        'He go.\tHe goes.\n"Go" he said\t"Go," he said',
        'Source\tTarget\r\n\r\nHe go.\tHe goes.\t\r\n"""Go"" he said"\t"""Go,"" he said"\r\n\t\r\n',
        '"He go."\t"He goes."\n"""Go"" he said"\t"""Go,"" he said"\n',
        'right\twrong\nHe goes.\tHe go.\n"Go," he said\t"Go" he said\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pairs_as_users_save_them(tmp_path, text, encoding):
    (tmp_path / "pairs.tsv").write_bytes(text.encode(encoding))
    assert list(read_pairs(tmp_path / "pairs.tsv")) == PAIRS


def test_essays_come_in_sentences(tmp_path):
    essay = {
        "text": "It is late. He go to shop.",
        "edits": [[0, [[15, 17, "goes"], [20, 20, "a"]]]],
    }
    (tmp_path / "essays.json").write_text(json.dumps(essay) + "\n")
    found = [one.corrected for one in read_essays(tmp_path / "essays.json")]
    assert found == ["It is late.", "He goes to a shop."]
    (tmp_path / "essays.json").write_text(json.dumps(essay) + "\n{}\n")
    with pytest.raises(InputError, match=r"essays\.json:2"):
        list(read_essays(tmp_path / "essays.json"))
