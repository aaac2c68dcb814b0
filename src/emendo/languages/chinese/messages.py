"""Give an edit of Chinese its category, and explain it in Chinese."""

from emendo.languages.chinese.confusions import confusions
from emendo.languages.chinese.writing import MARKS

_CLOSED_CLASSES = {
    "PART": "的 地 得 了 着 过 吗 呢 吧 啊 所 之 们",
    "PREP": "在 对 从 向 给 把 被 为 跟 于 以 由 比 往 对于 关于 为了 通过 按照 根据",
    "CONJ": "和 与 而 但 或 并 及 而且 但是 可是 因为 所以 虽然 如果 或者 即使 不过 并且 因此 于是",
    "PRON": "我 你 他 她 它 我们 你们 他们 她们 它们 自己 大家",
    "DET": "这 那 每 各 个 一个 种 一种 些 一些 位 件 条 张 本 只 次 这个 那个 这些 这种",
    "ADV": "很 都 也 就 才 还 又 再 更 最 太 不 没 却 已 已经 非常",
}
_CLASS_OF = {word: name for name, words in _CLOSED_CLASSES.items() for word in words.split()}
_NAMES = {
    "PART": "助词",
    "PREP": "介词",
    "CONJ": "连词",
    "PRON": "代词",
    "DET": "指示词或量词",
    "ADV": "副词",
    "PUNCT": "标点",
}


def categorise(old: str, new: str) -> str:
    """One of ERRANT's categories, for simplified text."""
    if MARKS.issuperset(old + new):
        return "PUNCT"
    if sorted(old) == sorted(new):
        return "WO"
    classes = {_CLASS_OF.get(side, "OTHER") for side in (old, new) if side}
    if len(classes) == 1 and classes != {"OTHER"}:
        return classes.pop()
    pairs = zip(old, new, strict=False)
    if len(old) == len(new) and all(a == b or b in confusions().alike(a) for a, b in pairs):
        return "SPELL"
    return "OTHER"


def explain(category: str, original: str, replacement: str, previous: str) -> str:
    """`previous` is the text just before the edit, or nothing at the start of a sentence."""
    original, replacement, name = original.strip(), replacement.strip(), _NAMES.get(category)
    if not replacement:
        return f"{name or '字词'}多余：请删去“{original}”。"
    if not original:
        place = f"“{previous}”后面" if previous else "句首"
        return f"缺少{name or '字词'}：请在{place}加上“{replacement}”。"
    reason = {"SPELL": "疑似错别字", "WO": "语序不当"}.get(category) or f"{name or '用词'}不当"
    return f"{reason}：请把“{original}”改为“{replacement}”。"
