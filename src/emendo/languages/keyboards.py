"""Which letters lie beside each other on QWERTY and on ЙЦУКЕН."""

QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
RUSSIAN = ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю")
# In rows and columns. Each row starts a little to the right of the one above it.
_AROUND = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))

NEIGHBOURS = {
    letter: "".join(
        rows[row + down][column + right]
        for down, right in _AROUND
        if 0 <= row + down < len(rows) and 0 <= column + right < len(rows[row + down])
    )
    for rows in (QWERTY, RUSSIAN)
    for row, keys in enumerate(rows)
    for column, letter in enumerate(keys)
}
ALPHABETS = {letter: "".join(rows) for rows in (QWERTY, RUSSIAN) for letter in "".join(rows)}
"""For each letter, all those of its keyboard."""
