// Package css reads the syntax of CSS and the values that decide whether text is
// painted: numbers, colours and conditions. It works on slices of the source and
// makes no tokens, so that the rules a page never uses cost almost nothing.
//
// It leaves out selectors, and what any property means.
package css

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// stop is a set of the bytes at which a scan can end.
type stop uint8

const (
	atSemicolon stop = 1 << iota
	atBrace
	atComma
	atSpace
	atSlash
	structural // opens or closes something that a scan must pass over whole
)

var classes = [256]stop{
	';': atSemicolon, ',': atComma, '{': atBrace | structural, '/': atSlash | structural,
	' ': atSpace, '\t': atSpace, '\n': atSpace, '\r': atSpace, '\f': atSpace,
	'(': structural, '[': structural, '"': structural, '\'': structural, '\\': structural,
	')': structural, ']': structural, '}': structural,
}

// IsSpace reports whether c is white space in CSS and HTML.
func IsSpace(c byte) bool { return classes[c] == atSpace }

// until returns the index of the first of stops that stands outside brackets, strings and comments, or len(s).
func until(s string, i int, stops stop) int {
	for mask := stops | structural; i < len(s); {
		switch class := classes[s[i]] & mask; {
		case class == 0:
			i++
		case class&stops != 0 && !isComment(s, i):
			return i
		default:
			i = Skip(s, i)
		}
	}
	return len(s)
}

func isComment(s string, i int) bool { return s[i] == '/' && i+1 < len(s) && s[i+1] == '*' }

// Skip returns the index after the bracket pair, string, comment, escape or other byte at i.
func Skip(s string, i int) int {
	end, _ := skip(s, i)
	return end
}

// skip also reports whether every bracket was closed before the source ended.
func skip(s string, i int) (int, bool) {
	closers := make([]byte, 0, 32)
	for i < len(s) {
		c := s[i]
		i++
		switch c {
		case '\\':
			_, i = escape(s, i)
		case '"', '\'':
			i = stringEnd(s, i, c)
		case '/':
			if isComment(s, i-1) {
				i = after(s, i+1, "*/")
			}
		case '(':
			if isBareURL(s, i) {
				i = urlEnd(s, i)
			} else {
				closers = append(closers, ')')
			}
		case '[', '{':
			closers = append(closers, c+2)
		case ')', ']', '}':
			if n := len(closers); n > 0 && closers[n-1] == c {
				closers = closers[:n-1]
			}
		}
		if len(closers) == 0 {
			return i, true
		}
		for i < len(s) && classes[s[i]]&structural == 0 {
			i++
		}
	}
	return len(s), false
}

// Inside returns what stands in the brackets that open at i, and the index after them.
func Inside(s string, i int) (string, int) {
	end, closed := skip(s, i)
	if closed && end > i+1 && classes[s[end-1]]&structural != 0 {
		return s[i+1 : end-1], end
	}
	return s[i+1 : end], end
}

func after(s string, i int, end string) int {
	if n := strings.Index(s[i:], end); n >= 0 {
		return i + n + len(end)
	}
	return len(s)
}

// stringEnd finds the closing quote. A line end closes a string too, as a parse error.
func stringEnd(s string, i int, quote byte) int {
	for ; i < len(s); i++ {
		switch s[i] {
		case quote:
			return i + 1
		case '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(s)
}

// isBareURL reports whether an unquoted URL starts at i, in which quotes and comments mean nothing.
func isBareURL(s string, i int) bool {
	if i < 4 || s[i-2]|0x20 != 'l' || !strings.EqualFold(s[i-4:i-1], "url") {
		return false
	}
	for i < len(s) && IsSpace(s[i]) {
		i++
	}
	return i < len(s) && s[i] != '"' && s[i] != '\''
}

func urlEnd(s string, i int) int {
	for i = after(s, i, ")"); i < len(s) && s[i-2] == '\\'; {
		i = after(s, i, ")")
	}
	return i
}

// escape decodes the escape whose backslash stands before i, and returns the index after it.
func escape(s string, i int) (rune, int) {
	end := i
	for end < len(s) && end < i+6 && (s[end] >= '0' && s[end] <= '9' || s[end]|0x20 >= 'a' && s[end]|0x20 <= 'f') {
		end++
	}
	if end == i {
		r, size := utf8.DecodeRuneInString(s[i:])
		return r, i + size
	}
	code, _ := strconv.ParseInt(s[i:end], 16, 32)
	if end < len(s) && IsSpace(s[end]) {
		end++
	}
	return rune(code), end
}

// Unescape decodes the escapes in s.
func Unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		if s[i] != '\\' {
			out = append(out, s[i])
			i++
			continue
		}
		var r rune
		r, i = escape(s, i+1)
		out = utf8.AppendRune(out, r)
	}
	return string(out)
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' || c >= '0' && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// Name returns the decoded name that starts at i, which may be empty, and the index after it.
func Name(s string, i int) (string, int) {
	start, escaped := i, false
	for i < len(s) && (isNameByte(s[i]) || s[i] == '\\') {
		if i++; s[i-1] == '\\' {
			_, i = escape(s, i)
			escaped = true
		}
	}
	if escaped {
		return Unescape(s[start:i]), i
	}
	return s[start:i], i
}

// SkipBlank returns the index of the first byte from i that is neither white space nor in a comment.
func SkipBlank(s string, i int) int {
	for i < len(s) {
		switch {
		case IsSpace(s[i]):
			i++
		case isComment(s, i):
			i = after(s, i+2, "*/")
		default:
			return i
		}
	}
	return i
}

// Trim drops the white space around s.
func Trim(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// Uncomment replaces each comment with a space, and trims.
func Uncomment(s string) string {
	if !strings.Contains(s, "/*") {
		return Trim(s)
	}
	var out strings.Builder
	for i := 0; i < len(s); {
		end := i + 1
		if s[i] != '(' && s[i] != '[' && s[i] != '{' || s[i] == '(' && isBareURL(s, end) {
			end = Skip(s, i)
		}
		if isComment(s, i) {
			out.WriteByte(' ')
		} else {
			out.WriteString(s[i:end])
		}
		i = end
	}
	return Trim(out.String())
}

// Commas yields the trimmed items of a comma-separated list, empty ones too.
func Commas(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i <= len(s); {
			end := until(s, i, atComma)
			if !yield(Trim(s[i:end])) {
				return
			}
			i = end + 1
		}
	}
}

// CutComma splits s at its first comma outside brackets.
func CutComma(s string) (before, rest string, found bool) {
	if end := until(s, 0, atComma); end < len(s) {
		return Trim(s[:end]), Trim(s[end+1:]), true
	}
	return Trim(s), "", false
}

// Fields splits a value at white space and commas outside brackets. A slash is a field of its own.
func Fields(s string) []string {
	fields := make([]string, 0, 4)
	for i := 0; i < len(s); {
		end := until(s, i, atSpace|atComma|atSlash)
		if end > i {
			fields = append(fields, s[i:end])
		}
		if end < len(s) && s[end] == '/' {
			fields = append(fields, "/")
		}
		i = end + 1
	}
	return fields
}

// Call splits a leading function call into its name and arguments, and returns what follows it.
func Call(s string) (name, args, rest string, ok bool) {
	name, i := Name(s, 0)
	if i == len(s) || s[i] != '(' {
		return "", "", s, false
	}
	args, end := Inside(s, i)
	return name, Trim(args), Trim(s[end:]), true
}

// Unquote returns the decoded content of a string, or of a word that has no quotes.
func Unquote(s string) string {
	if s != "" && (s[0] == '"' || s[0] == '\'') {
		s = strings.TrimSuffix(s[1:], s[:1])
	}
	return Unescape(s)
}
