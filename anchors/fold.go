package anchors

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"fetchproof/internal/doc"
)

// appendFolded appends text without what Chromium's search ignores: case,
// accents, width, ligatures and the shape of quotation marks and spaces.
// Each character folds on its own, so text may be folded in pieces.
func appendFolded(dst, text []byte) []byte {
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if c-'A' < 26 {
				c += 'a' - 'A'
			}
			dst = append(dst, c)
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if parts := norm.NFKD.Properties(text[i:]).Decomposition(); parts != nil && r != 'й' && r != 'Й' {
			for _, part := range string(parts) {
				dst = appendFoldedRune(dst, part)
			}
		} else {
			dst = appendFoldedRune(dst, r)
		}
		i += size
	}
	return dst
}

func appendFoldedRune(dst []byte, r rune) []byte {
	if r >= 0x3400 && r <= 0x9FFF { // Han, which has no case
		return utf8.AppendRune(dst, r)
	}
	switch r = unicode.ToLower(r); r {
	case '‘', '’', '‚', '‛', '׳':
		r = '\''
	case '“', '”', '„', '‟', '״':
		r = '"'
	case 'ς':
		r = 'σ'
	case 'ø':
		r = 'o'
	case 'ł':
		r = 'l'
	case 'đ':
		r = 'd'
	case 'ß':
		return append(dst, "ss"...)
	case 'æ':
		return append(dst, "ae"...)
	case 'œ':
		return append(dst, "oe"...)
	}
	if isIgnored(r) || r >= 0x300 && r <= 0x36F {
		return dst
	}
	return utf8.AppendRune(dst, r)
}

// isIgnored reports whether r is a soft hyphen, or another character without width that a search skips.
func isIgnored(r rune) bool {
	return r == 0xAD || r >= 0x200B && r <= 0x200F || r >= 0x202A && r <= 0x202E || r >= 0x2060 && r <= 0x2069 || r == 0xFEFF
}

// cut says whether a browser sees a word boundary at some place.
type cut uint8

const (
	never   cut = iota
	perhaps     // it depends on the browser's dictionary or its tailoring of the rules
	surely
)

// cutAt judges the place before text[i], by Unicode's rules for words.
func cutAt(text []byte, i int) cut {
	if i <= 0 || i >= len(text) || text[i] <= ' ' || text[i-1] <= ' ' {
		return surely
	}
	left, leftSize := utf8.DecodeLastRune(text[:i])
	right, rightSize := utf8.DecodeRune(text[i:])
	switch {
	case right >= 0x300 && unicode.IsMark(right), !utf8.RuneStart(text[i]):
		return never
	case isIgnored(left) || isIgnored(right):
		return perhaps
	case inWord(left) && inWord(right):
		return cutBetweenLetters(left, right)
	case inWord(left):
		beyond, _ := utf8.DecodeRune(text[i+rightSize:])
		return cutBesideMark(left, right, beyond)
	case inWord(right):
		beyond, _ := utf8.DecodeLastRune(text[:i-leftSize])
		return cutBesideMark(right, left, beyond)
	}
	return surely
}

func cutBetweenLetters(left, right rune) cut {
	switch {
	case left == 'を': // only ever a particle
		return surely
	case doc.Unspaced(left) || doc.Unspaced(right) || unicode.Is(unicode.Hangul, left) != unicode.Is(unicode.Hangul, right):
		return perhaps
	}
	return never
}

// cutBesideMark judges the place between a letter or digit and a punctuation mark, given what stands beyond the mark.
func cutBesideMark(letter, mark, beyond rune) cut {
	if !inWord(beyond) || doc.Unspaced(letter) || doc.Unspaced(beyond) {
		return surely
	}
	digits := unicode.IsDigit(letter) && unicode.IsDigit(beyond)
	letters := !unicode.IsDigit(letter) && !unicode.IsDigit(beyond)
	switch mark {
	case '\'', '’', '‘':
		if digits || letters {
			return never
		}
	case '.', ',', ';', ':', '·', '@', '，', '．':
		if digits && (mark == '.' || mark == ',') {
			return never
		}
		return perhaps
	}
	return surely
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20)-'a' < 26 || uint32(r)-'0' < 10 || r == '_'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// runeStart returns the start of the character that holds text[i], or len(text).
func runeStart(text []byte, i int) int {
	for back := range min(i+1, utf8.UTFMax) {
		if i-back >= len(text) || utf8.RuneStart(text[i-back]) {
			return i - back
		}
	}
	return i
}
