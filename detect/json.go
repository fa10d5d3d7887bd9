package detect

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"fetchproof/internal/doc"
)

// minString is the length of the shortest JSON string worth scanning, unless it has escapes or is not ASCII.
const minString = 12

func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n[")
	return strings.HasPrefix(text, "{") && strings.HasPrefix(strings.TrimLeft(text[1:], " \t\r\n"), `"`)
}

// jsonStrings yields where each string stands in a text, quotes included, and
// its value. The text need not be valid JSON, as JSON-LD often is not; so long
// stretches between strings are yielded too, as they stand.
func jsonStrings(text string) iter.Seq2[doc.Span, string] {
	return func(yield func(doc.Span, string) bool) {
		for start := 0; start < len(text); {
			end := jsonPieceEnd(text, start)
			value := text[start:end]
			if value[0] == '"' {
				value = unquote(value)
			}
			worthScanning := len(value) >= minString || !isPlainASCII(strings.TrimSpace(value))
			if worthScanning && !yield(doc.Span{Start: start, End: end}, value) {
				return
			}
			start = end
		}
	}
}

// jsonPieceEnd returns the end of the string at text[start], or else the start of the next.
func jsonPieceEnd(text string, start int) int {
	for i := start + 1; ; i++ {
		n := strings.IndexByte(text[i:], '"')
		if n < 0 {
			return len(text)
		}
		if i += n; text[start] != '"' {
			return i
		}
		if slashes := i - len(strings.TrimRight(text[:i], `\`)); slashes%2 == 0 {
			return i + 1
		}
	}
}

func unquote(quoted string) string {
	if strings.Contains(quoted, `\`) {
		if value, err := jsontext.AppendUnquote(nil, quoted); err == nil {
			return string(value)
		}
	}
	return strings.TrimSuffix(quoted[1:], `"`)
}

// jsonEdit replaces a piece that jsonStrings yielded with a new value.
func jsonEdit(text string, at doc.Span, value string) doc.Edit {
	if text[at.Start] == '"' {
		quoted, _ := jsontext.AppendQuote(nil, value) // it writes U+FFFD for what is not UTF-8
		value = string(quoted)
	}
	return doc.Edit{Span: at, With: value}
}
