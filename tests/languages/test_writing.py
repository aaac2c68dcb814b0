import pytest

from emendo.languages.writing import find_mixed_sentences, wrapped_lines, writing_of


@pytest.mark.parametrize(
    "sentences",
    [
        [("en", "He go home."), ("zh", "我很高兴。"), ("en", "She like it.")],
        [("zh", "他问：“你来吗？”"), ("zh", "我在 Apple Inc. 工作！")],
        [("zh", "我用 PyTorch Lightning and Hugging Face 训练。")],
        [("en", 'She wrote "各位老师同学们大家早上好" and left.')],
    ],
)
def test_each_sentence_has_its_language(sentences):
    text = " ".join(sentence for _, sentence in sentences)
    found = [text[start:end] for start, end in find_mixed_sentences(text)]
    assert [(writing_of(sentence).code, sentence) for sentence in found] == sentences


def test_a_chinese_title_is_not_joined_to_its_paragraph():
    lines = ["我的家乡", "我的家乡在南方的一个小城市里那里的人们都非常热", "情，欢迎你来。"]
    assert wrapped_lines(lines) == [False, True, False]
