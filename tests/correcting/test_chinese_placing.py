"""Changes given directly, so that each way to edit Chinese is met whatever the model does."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.correcting.corrector import Corrector
from emendo.correcting.rounds import Tagging
from emendo.languages.chinese.guards import allows
from emendo.models.folder import Controls
from emendo.models.proposals import Proposals
from emendo.text.change import Change


class Scripted:
    def __init__(self, script, doubted=""):
        self.script, self.doubted = script, doubted

    def propose(self, sentences):
        found = []
        for shown in sentences:
            words = [word for word, _ in shown]
            changes = tuple(change for change in self.script(words) if allows(words, change))
            doubts = [(change.at, change.chance) for change in changes]
            doubts += [(at + 1, 0.9) for at, word in enumerate(words) if word == self.doubted]
            found.append(Proposals(changes, 1.0, tuple(doubts)))
        return found


def corrected(text, *rules, doubted="", rounds=3, **options):
    """A rule is `before[old>new]after`, in simplified characters."""

    def script(words):
        for rule in rules:
            before, old, new, after = map(list, re.split(r"[\[>\]]", rule))
            wanted, category = before + old + after, "PUNCT" if "。" in old + new else "OTHER"
            for at in range(len(words)):
                if words[at : at + len(wanted)] == wanted:
                    yield Change(at + len(before), len(old), tuple(new), category, 0.9, 0.1)

    system = Tagging(Scripted(script, doubted), Controls(rounds=rounds), "zh")
    return Corrector([system]).correct(text, **{"layout": "markdown", **options})


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        ("我們很高心。", "高[心>兴]", "我們很高興。"),
        ("這是他們的。\n\n我很高心。", "高[心>兴]", "這是他們的。\n\n我很高興。"),
        ("這是他們的。这个人很高心。", "高[心>兴]", "這是他們的。这个人很高兴。"),
        ("她的頭法很長。", "头[法>发]", "她的頭髮很長。"),
        ("他們法現了。", "[法>发]现", "他們發現了。"),
        ("妳吃飯在家裏。", "[吃饭在家里>在家里吃饭]", "妳在家裏吃飯。"),
        ("我买了 3 书。", "3[>本]书", "我买了 3 本书。"),
        ("我买 3 本书。", "买[>了]3", "我买了 3 本书。"),
        ("我去 图书 书馆。", "[书书>书]", "我去 图书 书馆。"),
        ("我很**高心**。", "高[心>兴]", "我很**高兴**。"),
        ("我**的**很高兴。", "[的>]", "我**的**很高兴。"),
        ("见https://例子.cn/高心，我很高心。", "高[心>兴]", "见https://例子.cn/高心，我很高兴。"),
        ("打开`高心`和a.org就很高心。", "高[心>兴]", "打开`高心`和a.org就很高兴。"),
        ("很高心，请看：高心.docx", "高[心>兴]", "很高兴，请看：高心.docx"),
        ("我买了三本书。", "[三>四]", "我买了三本书。"),
        ("今天天气很好", "很好[>。]", "今天天气很好"),
        ("𠮷先生来了。", "[先>]", "𠮷先生来了。"),
        ("彼は高心です。", "高[心>兴]", "彼は高心です。"),
    ],
)
def test_an_edit_keeps_script_spaces_and_markup(text, rule, expected):
    assert corrected(text, rule).corrected == expected


def test_a_word_is_added_whole_or_not_at_all():
    text, steps = "他们开展了学习。", ("习[>活]。", "活[>动]。")
    (edit,) = corrected(text, *steps).edits
    assert (edit.start, edit.end, edit.replacement) == (7, 7, "活动")
    assert edit.message == "缺少字词：请在“学习”后面加上“活动”。"
    assert corrected(text, *steps, rounds=1).edits == ()
    assert corrected(text, steps[0], doubted="活").edits == ()


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        ("我 去 图 书 书 馆 。", "书[书>]", "我 去 图 书 馆 。"),
        ("我 吃 饭 在 家 。", "[吃饭在家>在家吃饭]", "我 在 家 吃 饭 。"),
        ("我们 很 感兴 。", "兴[>趣]。", "我们 很 感兴 趣 。"),
        ("我们 的 很 高兴 。", "[的>]", "我们 很 高兴 。"),
        ("的 我们 很 高兴 。", "[的>]", "我们 很 高兴 。"),
        ("我们 高兴 。", "们[>很]高", "我们 很 高兴 。"),
    ],
)
def test_tokens_stay_one_space_apart(text, rule, expected):
    assert corrected(text, rule, layout="tokenized").corrected == expected


def test_the_writers_own_lists_match_in_either_script():
    options = {"keep": ["衣见钟情"], "replace": {"软件": "軟體"}}
    result = corrected("衣見鍾情的軟件很高心。", "[衣>一]", "高[心>兴]", **options)
    assert result.corrected == "衣見鍾情的軟體很高興。"


PARTS = [
    "我们",
    "高兴",
    "學習",
    "的",
    "，",
    "。",
    " ",
    "\n",
    "\r\n",
    "**",
    "BERT",
    "3.5",
    "`码`",
    "𠮷",
    "🎉",
    "\ud800",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=14), st.integers(0, 999))
def test_any_changes_leave_the_rest_of_the_text(parts, seed):
    def script(words):
        rng = random.Random(f"{seed}{words!a}")
        for at in range(len(words) + 1):
            taken, new = min(rng.randrange(3), len(words) - at), rng.choice(["", "了", "东西"])
            if (taken or new) and rng.random() < 0.3:
                yield Change(at, taken, tuple(new), "OTHER", 0.99, 0.01)

    text = "".join(parts)
    system = Tagging(Scripted(script), Controls(rounds=3, min_edit_probability=0), "zh")
    result = Corrector([system]).correct(text, layout="markdown")
    assert all(edit.original == text[edit.start : edit.end] for edit in result.edits)
    untouched = r"[ \r\n*`码𠮷🎉\ud800]|BERT|3\.5"
    assert re.findall(untouched, result.corrected) == re.findall(untouched, text)
