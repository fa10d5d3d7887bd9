package doc

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unspaced reports whether r belongs to a script that is written without
// spaces, in which each character counts as a word.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

// Words yields each run of letters, digits and marks in s, and each character of a script without spaces.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, alone := -1, false
		for i, r := range s {
			var inWord, single bool
			switch {
			case r < utf8.RuneSelf:
				inWord = r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
			case start >= 0 && unicode.IsMark(r):
				continue
			default:
				inWord = unicode.IsLetter(r) || unicode.IsNumber(r)
				single = inWord && Unspaced(r)
			}
			if start >= 0 && (!inWord || single || alone) {
				if !yield(s[start:i]) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start, alone = i, single
			}
		}
		if start >= 0 {
			yield(s[start:])
		}
	}
}

// OneLine returns s with one space for each run of white space, and none at its ends.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Clip returns s if it has at most n characters, and otherwise its first n-1 and an ellipsis.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	count, cut := 0, 0
	for i := range s {
		switch count {
		case n - 1:
			cut = i
		case n:
			return s[:cut] + "…"
		}
		count++
	}
	return s
}
