package rank

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// stemLetters is where a long word is cut. Cutting needs no knowledge of the language.
const stemLetters = 8

// endings are taken off a word, the first that leaves three letters. They need not be right, only the same on both sides.
var endings = strings.Fields("ations ation ingly ings ing ies ied es ed en er s e y a o " +
	"ами ями ого ему ах ях ов ев ом ем ая ое ые ии ия ию а я ы и у ю е о ь")

// stem appends a word in lower case, without accents and without its ending.
func stem(dst []byte, word string) []byte {
	for _, r := range word {
		if r >= utf8.RuneSelf {
			dst = foldWide(dst[:0], word)
			break
		}
		dst = append(dst, byte(r)|0x20) // a digit has that bit already
	}
	if first, _ := utf8.DecodeRune(dst); !unicode.IsLetter(first) || bytes.ContainsAny(dst, "0123456789") {
		return dst
	}
	for _, ending := range endings {
		if n := len(dst) - len(ending); n >= 3 && string(dst[n:]) == ending && utf8.RuneCount(dst[:n]) >= 3 {
			dst = dst[:n]
			break
		}
	}
	if n := len(dst); n > 3 && dst[n-1] == dst[n-2] && dst[n-1] < utf8.RuneSelf { // "setting" and "set"
		dst = dst[:n-1]
	}
	for utf8.RuneCount(dst) > stemLetters {
		_, size := utf8.DecodeLastRune(dst)
		dst = dst[:len(dst)-size]
	}
	return dst
}

func foldWide(dst []byte, word string) []byte {
	for i, r := range norm.NFKD.String(word) {
		if accent := r >= 0x300 && r <= 0x36F; !accent || i == 0 {
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}

//go:embed frames.txt
var frameList string

var frameWords = sync.OnceValue(func() []string {
	_, words, _ := strings.Cut(frameList, "\n")
	return strings.Fields(words)
})

// frames reports whether a word only frames a question. Such a word is often
// rare on the page, so its rarity alone would make it count.
func frames(word string) bool { return slices.Contains(frameWords(), strings.ToLower(word)) }
