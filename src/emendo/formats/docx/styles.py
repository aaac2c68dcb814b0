"""Tell from Word's formatting what is a heading, an item, or not prose at all."""

import re

from emendo.formats.docx.archive import Element, beside

_NOT_PROSE = re.compile(
    r"code|verbatim|preformatted|source text|teletype|macro|^html (?:keyboard|sample|type|var)"
    r"|quot|block text|bibliograph|^toc |^index |placeholder"
)
_HEADING = re.compile(r"heading|title")
_ITEM = re.compile(r"list|caption|header|footer|note|signature|address|author|date")
_FIXED_WIDTH = re.compile(r"courier|consol|mono\b|menlo|monaco|\bcode\b", re.IGNORECASE)


def setting(properties: Element | None, name: str, attribute: str = "val") -> str | None:
    """A property's value, which is empty if it has none, or None if the property is not set."""
    found = None if properties is None else next(properties.iterchildren("{*}" + name), None)
    return None if found is None else found.get(beside(found, attribute), "")


def is_on(properties: Element | None, name: str) -> bool:
    return setting(properties, name) not in (None, "0", "false", "off")


def is_fixed_width(run_properties: Element | None) -> bool:
    return bool(_FIXED_WIDTH.search(setting(run_properties, "rFonts", "ascii") or ""))


class Styles:
    """A style's name is in English in every edition of Word, though its id is not."""

    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterchildren("{*}style")
        self._styles = {style.get(beside(style, "styleId")): style for style in styles}
        self._kinds: dict[str | None, str | None] = {None: None}

    def kind(self, properties: Element | None) -> str | None:
        """`heading`, `item`, `fixed` for what is left alone, or None, for a paragraph or run."""
        if properties is None:
            return None
        named = self._of_style(setting(properties, "pStyle") or setting(properties, "rStyle"))
        return named if named in ("fixed", "heading") else _direct_kind(properties) or named

    def _of_style(self, key: str | None) -> str | None:
        if key not in self._kinds:
            kind, seen, base = None, set(), key
            while not kind and base not in seen and (style := self._styles.get(base)) is not None:
                seen.add(base)
                kind, base = _own_kind(style), setting(style, "basedOn") or ""
            self._kinds[key] = kind
        return self._kinds[key]


def _own_kind(style: Element) -> str | None:
    name = (setting(style, "name") or "").lower()
    if _NOT_PROSE.search(name) or is_on(style.find("{*}rPr"), "noProof"):
        return "fixed"
    if _HEADING.search(name):
        return "heading"
    return _direct_kind(style.find("{*}pPr")) or ("item" if _ITEM.search(name) else None)


def _direct_kind(properties: Element | None) -> str | None:
    if properties is None:
        return None
    if is_on(properties, "noProof"):  # Word's "Do not check spelling or grammar"
        return "fixed"
    if setting(properties, "outlineLvl") not in (None, "9"):
        return "heading"
    return "item" if is_on(properties.find("{*}numPr"), "numId") else None
