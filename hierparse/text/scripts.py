"""Classes of characters, for patterns."""

# The characters of Chinese and Japanese, which are written without spaces.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u3029\u30fb\u30fc\uff01-\uff9d"

# A character of a word in a script that has spaces. It needs `regex.V1`.
LETTER = rf"[\w--[{UNSPACED}]]"
