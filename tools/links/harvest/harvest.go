// Package harvest finds the links in Markdown, HTML or plain text, without
// being told which it is. It leaves out resolving and checking them.
package harvest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Link is one place where a text refers to something.
type Link struct {
	Ref  string // absolute or relative, with the format's escapes undone
	Line int    // from 1
	at   int
}

// Text is what a text refers to, in order.
type Text struct {
	Links []Link
	Base  string // of an HTML page that declares one
}

// harvester gathers the links of one source.
type harvester struct {
	Text
	source []byte
	// marked holds the stretches in which markup has been read, so that they are not searched for bare URLs.
	marked   [][2]int
	rawEnds  [len(rawMarks)][]int // where each kind ends, once that has been needed
	linkText int                  // where the text of the last <a href> starts, while that is open
}

// Find returns the links of a text. Code yields only its http and https URLs,
// and comments, scripts and URL templates yield nothing.
func Find(text string) Text {
	h := harvester{source: []byte(newlines.Replace(text))}
	if isPage(h.source) {
		h.html(0, len(h.source))
	} else {
		h.markdown()
	}
	slices.SortFunc(h.marked, func(a, b [2]int) int { return a[0] - b[0] })
	from := 0
	for _, span := range append(h.marked, [2]int{len(h.source), len(h.source)}) {
		if span[0] > from {
			h.bare(from, span[0])
		}
		from = max(from, span[1])
	}
	slices.SortStableFunc(h.Links, func(a, b Link) int { return cmp.Compare(a.at, b.at) })
	line, counted := 1, 0
	for i := range h.Links {
		link := &h.Links[i]
		line += bytes.Count(h.source[counted:link.at], []byte("\n"))
		link.Line, counted = line, link.at
	}
	return h.Text
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "")

// isPage tells a whole HTML or XML document from Markdown that starts with a tag.
func isPage(source []byte) bool {
	source = bytes.TrimSpace(source)
	for bytes.HasPrefix(source, []byte("<!--")) {
		_, source, _ = bytes.Cut(source, []byte("-->"))
		source = bytes.TrimSpace(source)
	}
	return slices.ContainsFunc([]string{"<!doctype", "<html", "<head>", "<body", "<?xml"}, func(start string) bool { return startsWith(source, start) })
}

func startsWith(s []byte, prefix string) bool {
	return len(s) >= len(prefix) && bytes.EqualFold(s[:len(prefix)], []byte(prefix))
}

func (h *harvester) add(ref string, at int) {
	if ref = strings.TrimSpace(ref); ref != "" && !isTemplate(ref) {
		h.Links = append(h.Links, Link{Ref: ref, at: at})
	}
}

// isTemplate reports whether a reference has a placeholder such as {id}, ${HOST} or <%= path %>.
func isTemplate(ref string) bool {
	address, query, _ := strings.Cut(ref, "?")
	address, _, _ = strings.Cut(address, "#")
	return strings.ContainsAny(address, "{<") || strings.HasPrefix(ref, "<?") || strings.Contains(ref, "://$") ||
		strings.Contains(query, "{{") || strings.Contains(query, "${")
}
