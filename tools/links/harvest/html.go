package harvest

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"
)

// html reads the tags in a stretch of the source, and leaves its text to the search for bare URLs.
func (h *harvester) html(from, to int) {
	tokens := html.NewTokenizer(bytes.NewReader(h.source[from:to]))
	tokens.AllowCDATA(true)
	for inCode := false; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return
		}
		start, raw := from, h.source[from:from+len(tokens.Raw())]
		from += len(raw)
		if kind == html.TextToken && !inCode || startsWith(raw, "<http:") || startsWith(raw, "<https:") {
			continue
		}
		h.marked = append(h.marked, [2]int{start, from})
		if kind == html.EndTagToken && startsWith(raw, "</a>") && h.linkText > 0 {
			h.marked, h.linkText = append(h.marked, [2]int{h.linkText, start}), 0 // a URL that is only a link's text leads nowhere
		}
		if inCode = false; kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			tag := tokens.Token()
			if inCode = kind == html.StartTagToken && (tag.Data == "script" || tag.Data == "style"); !inCode {
				tokens.NextIsNotRawText()
			}
			h.tag(tag, raw, start)
		}
	}
}

func (h *harvester) tag(tag html.Token, raw []byte, start int) {
	for _, a := range tag.Attr {
		if a.Key == "rel" && (strings.Contains(a.Val, "preconnect") || strings.Contains(a.Val, "dns-prefetch")) {
			return // these name a host, not a page
		}
	}
	at, folded := 0, asciiLower(raw)
	for _, a := range tag.Attr {
		// A tag may run over several lines. Each search goes on from the last, which keeps this linear.
		at += max(bytes.Index(folded[at:min(len(raw), at+maxAttributeGap)], []byte(a.Key+"=")), 0)
		switch {
		case tag.Data == "base":
			if a.Key == "href" {
				h.Base = cmp.Or(h.Base, a.Val)
			}
		case a.Key == "href", a.Key == "src", a.Key == "poster", a.Key == "cite", a.Key == "xlink:href", a.Key == "data" && tag.Data == "object":
			if h.add(a.Val, start+at); tag.Data == "a" {
				h.linkText = start + len(raw)
			}
		case a.Key == "srcset":
			for _, ref := range sourceSet(a.Val) {
				h.add(ref, start+at)
			}
		case a.Key == "content" && tag.Data == "meta" && strings.HasPrefix(a.Val, "http") && strings.Contains(a.Val, "://") && !strings.Contains(a.Val, " "):
			h.add(a.Val, start+at)
		}
	}
}

const maxAttributeGap = 1 << 10

// asciiLower is bytes.ToLower, but keeps every byte in its place.
func asciiLower(s []byte) []byte {
	lower := bytes.Clone(s)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] |= 0x20
		}
	}
	return lower
}

// sourceSet returns the URLs in a value such as "a.png 1x, b.png 2x".
func sourceSet(value string) []string {
	var refs []string
	isURL := true
	for field := range strings.FieldsSeq(value) {
		if !isURL {
			_, field, isURL = strings.Cut(field, ",")
		}
		if ref := strings.Trim(field, ","); isURL && ref != "" {
			refs = append(refs, ref)
			isURL = strings.HasSuffix(field, ",")
		}
	}
	return refs
}
