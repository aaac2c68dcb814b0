"""The code points of Chinese writing, as the inside of a character class."""

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
FULL_WIDTH = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"  # punctuation
