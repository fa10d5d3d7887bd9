package harvest

import (
	"bytes"

	"github.com/yuin/goldmark/util"
)

const (
	maxNesting = 32      // of parentheses in a link's target, as CommonMark allows
	maxTag     = 4 << 10 // bytes of a tag in running text
)

// inline reads the links, definitions and tags of one paragraph.
func (h *harvester) inline(from, to int) {
	s := h.source[:to]
	lastTicks := lastTickRuns(s, from)
	var brackets []int
	for at := from; at < to; at++ {
		switch s[at] {
		case '\\':
			at++
		case '`':
			at = afterCode(s, at, lastTicks) - 1
		case '<':
			end := h.rawEnd(at)
			if end == 0 || end > to {
				end = at + tagLength(s[at:])
			}
			if end > at {
				h.html(at, end)
				at = end - 1
			}
		case '[':
			brackets = append(brackets, at)
		case ']':
			if n := len(brackets); n > 0 {
				at, brackets = h.afterBracket(s, from, brackets[n-1], at), brackets[:n-1]
			}
		}
	}
}

// afterBracket takes the link or definition whose label stands between two brackets, and returns the last byte that it read.
// A link by reference counts where it is defined, which is where it would be mended.
func (h *harvester) afterBracket(s []byte, from, opening, closing int) int {
	isLink := startsWith(s[closing:], "](")
	lead := bytes.TrimRight(s[from:opening], " \t")
	isDefinition := startsWith(s[closing:], "]:") && s[opening+1] != '^' && (len(lead) == 0 || lead[len(lead)-1] == '\n')
	if !isLink && !isDefinition {
		return closing
	}
	start := len(s) - len(bytes.TrimLeft(s[closing+2:], " \t\n"))
	target, length := targetAt(s[start:])
	rest := bytes.TrimLeft(s[start+length:], " \t")
	if isLink {
		rest = bytes.TrimLeft(rest, " \t\n")
		isLink = len(rest) > 0 && bytes.ContainsAny(rest[:1], `)"'(=`)
	} else { // "[1]: notes.md" is one, "[Note]: Important" is not
		isDefinition = (len(rest) == 0 || bytes.ContainsAny(rest[:1], "\n\"'(")) && bytes.ContainsAny(bytes.TrimRight(target, "."), "./#")
	}
	if length == 0 || !isLink && !isDefinition {
		return closing
	}
	h.marked = append(h.marked, [2]int{opening, start + length}) // a URL that is only the link's text leads nowhere
	h.add(string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(target)))), start)
	return start + length - 1
}

// targetAt returns the link target that starts a text, and the bytes that it takes up.
func targetAt(s []byte) (target []byte, length int) {
	if startsWith(s, "<") {
		if end := 1 + bytes.IndexAny(s[1:], "<>\n"); s[end] == '>' {
			return s[1:end], end + 1
		}
		return nil, 0
	}
	for depth := 0; length < len(s) && s[length] > ' '; length++ {
		switch s[length] {
		case '\\':
			length = min(length+1, len(s)-1)
		case '(':
			if depth++; depth > maxNesting {
				return nil, 0
			}
		case ')':
			if depth--; depth < 0 {
				return s[:length], length
			}
		case ']':
			if startsWith(s[length:], "]:") {
				return nil, 0
			}
		}
	}
	return s[:length], length
}

// tagLength returns the length of the tag that starts a text, or 0 if there is none that could bear on a link.
func tagLength(s []byte) int {
	if startsWith(s, "</a>") {
		return len("</a>")
	}
	if len(s) < 2 || s[1]|0x20 < 'a' || s[1]|0x20 > 'z' || startsWith(s, "<http") {
		return 0
	}
	var quote byte
	hasValue := false
	for i := 1; i < min(len(s), maxTag); i++ {
		switch c := s[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '=':
			hasValue = true
		case (c == '"' || c == '\'') && s[i-1] == '=':
			quote = c
		case c == '>' && hasValue:
			return i + 1
		case c == '<' || c == '>':
			return 0
		}
	}
	return 0
}

func tickRun(s []byte, at int) int { return len(s) - at - len(bytes.TrimLeft(s[at:], "`")) }

// lastTickRuns maps each length of a run of backticks to where the last such run starts.
func lastTickRuns(s []byte, from int) map[int]int {
	var last map[int]int
	for {
		i := bytes.IndexByte(s[from:], '`')
		if i < 0 {
			return last
		}
		if last == nil {
			last = map[int]int{}
		}
		n := tickRun(s, from+i)
		last[n], from = from+i, from+i+n
	}
}

// afterCode skips the code span that opens at a backtick, or only the backticks if nothing closes it.
func afterCode(s []byte, at int, lastTicks map[int]int) int {
	n := tickRun(s, at)
	for at += n; at <= lastTicks[n]; {
		at += bytes.IndexByte(s[at:], '`')
		run := tickRun(s, at)
		if at += run; run == n {
			break
		}
	}
	return at
}
