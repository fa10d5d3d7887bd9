package harvest

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"fetchproof/internal/doc"
)

// bare finds the http and https URLs that stand in running text.
func (h *harvester) bare(from, to int) {
	for from < to {
		i := bytes.Index(h.source[from:to], []byte("://"))
		if i < 0 {
			return
		}
		colon := from + i
		start := colon - schemeLength(h.source[from:colon])
		if start == colon {
			from = colon + len("://")
			continue
		}
		before, _ := utf8.DecodeLastRune(h.source[:start])
		run := h.source[start:to]
		run = run[:urlLength(run, before)]
		from = max(start+len(run), colon+len("://"))
		cutAtPlaceholder := bytes.ContainsAny(h.source[from-1:from], "/=") && startsWith(h.source[from:], "<") && isPlaceholder(h.source[from:])
		ref := string(run)
		if before != '<' || !startsWith(h.source[from:], ">") {
			ref = trimEnd(ref, before)
		}
		if len(ref) > colon-start+len("://") && !cutAtPlaceholder {
			h.add(prose.Replace(ref), start)
		}
	}
}

// prose undoes what Markdown and HTML do to a URL in running text.
var prose = strings.NewReplacer("&amp;", "&", `\_`, "_", `\&`, "&")

// schemeLength returns the length of the http or https that ends a text, or 0.
func schemeLength(text []byte) int {
	for _, scheme := range []string{"https", "http"} {
		if n := len(text) - len(scheme); n >= 0 && startsWith(text[n:], scheme) {
			return len(scheme)
		}
	}
	return 0
}

// isPlaceholder tells <your-name> from a tag such as <br> or </p>.
func isPlaceholder(text []byte) bool {
	name, _, closed := bytes.Cut(text[1:min(len(text), 40)], []byte(">"))
	return closed && len(name) > 1 && !bytes.ContainsAny(name, "/=") && !startsWith(name, "br")
}

// urlLength returns where the URL that starts a text must end at the latest. Before is the character ahead of it.
func urlLength(text []byte, before rune) int {
	var open [3]int // brackets of each kind
	inQuery, last := false, rune(0)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch kind := strings.IndexRune("([{)]}", r); {
		case kind >= 3 && open[kind-3] == 0:
			return i
		case kind >= 3:
			open[kind-3]--
		case r == '[' && !inQuery && last != '/': // a footnote, or AsciiDoc's link text
			return i
		case kind >= 0:
			open[kind]++
		case r == '?' || r == '#':
			inQuery = true
		case r == '|' && (!inQuery || before == '|'), r == '\'' && before == '\'',
			(r == ',' || r == ';') && (r == before || startsWith(text[i+1:], "http://") || startsWith(text[i+1:], "https://")),
			r == '\\' && !startsWith(text[i:], `\_`) && !startsWith(text[i:], `\&`),
			r == '&' && (startsWith(text[i:], "&gt;") || startsWith(text[i:], "&lt;") || startsWith(text[i:], "&quot;") || startsWith(text[i:], "&nbsp;")),
			r == '*' && before == '*',
			doc.Unspaced(r) && doc.Unspaced(before) && last < utf8.RuneSelf && (unicode.IsLetter(last) || unicode.IsDigit(last)),
			endsURL(r):
			return i
		}
		i, last = i+size, r
	}
	return len(text)
}

func endsURL(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7F || strings.ContainsRune("<>\"`", r)
	}
	// Dashes, middle dots and apostrophes stand in the names of encyclopedia articles.
	return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("–‐·・’", r)
}

// trimEnd takes off the punctuation of the sentence, and the emphasis that was opened before the URL.
func trimEnd(url string, before rune) string {
	cut := ".,;:!?'’*(["
	if before == '_' || before == '~' {
		cut += string(before)
	}
	return strings.TrimRight(url, cut)
}
