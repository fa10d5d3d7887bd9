package harvest

import (
	"bytes"
	"slices"
)

// Markdown is read here and not by goldmark, which takes quadratic time on text
// such as "[a]([a]([a](" or deep lists. Finding links needs no tree, only to
// know what is code and where a paragraph ends.

// rawMarks maps the start of each kind of HTML that holds no links, and may hold blank lines, to its end.
var rawMarks = [...][2]string{{"<!--", "-->"}, {"<script", "</script>"}, {"<style", "</style>"}}

// markdown hands each paragraph to inline, and leaves code to the search for bare URLs.
func (h *harvester) markdown() {
	var (
		fence     []byte
		next      int
		lineEnd   int
		paragraph int // where the open one starts
		quoted    bool
		inList    bool // indented lines go on with an item, and are not code
	)
	isHTML := startsWith(bytes.TrimSpace(h.source), "<") // nor are they in a piece of HTML
	for at := 0; at < len(h.source); at = next {
		if at >= lineEnd { // a comment may have ended inside the line
			line, _, _ := bytes.Cut(h.source[at:], []byte("\n"))
			lineEnd = at + len(line)
		}
		line := h.source[at:lineEnd]
		next = min(lineEnd+1, len(h.source))
		indented := startsWith(line, "\t") || startsWith(line, "    ")
		quoted = startsWith(bytes.TrimLeft(line, " "), ">") && (quoted || paragraph == at)
		text, isItem := withoutMarks(line, quoted)
		if len(text) > 0 && fence == nil && (isItem || paragraph == at && line[0] > ' ') {
			inList = isItem && (inList || !indented) || startsWith(text, "!!!") || startsWith(text, "???") || startsWith(text, "=== ")
		}
		marks := fenceOf(text)
		rawEnd := h.rawEnd(at + len(line) - len(text))
		switch {
		case fence != nil:
			if bytes.HasPrefix(marks, fence) && len(bytes.TrimSpace(text)) == len(marks) {
				fence = nil
			}
		case len(text) == 0, indented && paragraph == at && !inList && !isHTML:
		case marks != nil:
			fence = marks
		case rawEnd > 0:
			h.inline(paragraph, at)
			h.html(at, rawEnd)
			next, paragraph = rawEnd, rawEnd
			continue
		case isItem || text[0] == '#' || text[0] == '|':
			h.inline(paragraph, at)
			paragraph = at
			continue
		default:
			continue
		}
		h.inline(paragraph, at)
		paragraph = next
	}
	h.inline(paragraph, len(h.source))
}

// withoutMarks returns a line without its indentation and the marks of quotations and list items.
// It blanks those of a quotation in place, as they would end a tag that runs over lines.
func withoutMarks(line []byte, quoted bool) (text []byte, isItem bool) {
	for text = line; ; {
		text = bytes.TrimLeft(text, " \t")
		number := bytes.TrimLeft(text, "0123456789")
		switch {
		case quoted && startsWith(text, ">"):
			text[0] = ' '
		case startsWith(text, "- ") || startsWith(text, "* ") || startsWith(text, "+ "):
			text, isItem = text[2:], true
		case len(number) < len(text) && (startsWith(number, ". ") || startsWith(number, ") ")):
			text, isItem = number[2:], true
		default:
			return text, isItem
		}
	}
}

// fenceOf returns the marks that open or close a block of code on a line, or nil.
func fenceOf(text []byte) []byte {
	if !startsWith(text, "```") && !startsWith(text, "~~~") {
		return nil
	}
	info := bytes.TrimLeft(text, string(text[:1]))
	if bytes.IndexByte(info, '`') >= 0 {
		return nil
	}
	return text[:len(text)-len(info)]
}

// rawEnd returns where the comment, script or style that starts at a place ends, or 0 if none does.
func (h *harvester) rawEnd(at int) int {
	for kind, marks := range rawMarks {
		if !startsWith(h.source[at:], marks[0]) {
			continue
		}
		if h.rawEnds[kind] == nil { // one search serves every start, however many there are
			h.rawEnds[kind] = endsOf(h.source, marks[1])
		}
		if i, _ := slices.BinarySearch(h.rawEnds[kind], at+1); i < len(h.rawEnds[kind]) {
			return h.rawEnds[kind][i]
		}
	}
	return 0
}

func endsOf(source []byte, mark string) []int {
	ends := []int{}
	for at := 0; ; {
		i := bytes.Index(source[at:], []byte(mark))
		if i < 0 {
			return ends
		}
		at += i + len(mark)
		ends = append(ends, at)
	}
}
