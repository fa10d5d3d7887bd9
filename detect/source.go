package detect

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/internal/doc"
)

// sourceBasis is the offset basis of a span in the page's decoded source.
const sourceBasis = "source_html"

// locate gives entries their spans in the source. The parser keeps no offsets,
// so they are found again: by a tokenizer pass if some entry is loud, and otherwise by a cheaper search.
func locate(tree *doc.Tree, entries []*entry) {
	wanted := map[*html.Node]doc.Span{}
	exact := slices.ContainsFunc(entries, func(e *entry) bool { return e.loud() })
	for _, e := range entries {
		if e.node != nil && e.node.Type == html.TextNode {
			e.node = e.node.Parent
		}
		if e.node != nil {
			wanted[e.node] = doc.Span{}
		}
	}
	if len(wanted) == 0 {
		return
	}
	if exact {
		tokenizeFor(tree, wanted)
	} else {
		searchFor(tree, wanted)
	}
	var offsets []*int
	for _, e := range entries {
		if span := wanted[e.node]; span.End > 0 {
			e.Span, e.Data.OffsetBasis = &span, sourceBasis
			offsets = append(offsets, &span.Start, &span.End)
		}
		e.node = nil
	}
	slices.SortFunc(offsets, func(a, b *int) int { return *a - *b })
	bytes, units := 0, 0
	for _, offset := range offsets {
		units += doc.Units(tree.Source[bytes:*offset])
		bytes, *offset = *offset, units
	}
}

// signature is the same for a node and for the token that it was made from.
func signature(data string, attributes []html.Attribute) string {
	parts := make([]string, 0, len(attributes)+1)
	for _, a := range attributes {
		if a.Val != "" && a.Namespace == "" && !strings.Contains(a.Key, ":") { // the parser renames the others
			parts = append(parts, strings.ToLower(a.Key)+"="+a.Val)
		} else if a.Val == "" {
			parts = append(parts, a.Key)
		}
	}
	slices.Sort(parts)
	return strings.ToLower(data) + "\x00" + strings.Join(slices.Compact(parts), "\x00")
}

// occurrence is the nth node or token with some signature.
type occurrence struct {
	signature string
	n         int
}

// openElement is a wanted element whose end tag has not come yet.
type openElement struct {
	node  *html.Node
	depth int // of the elements of its name, when it opened
}

// tokenizeFor finds each wanted node as the token with the same signature and
// rank. An element spans to its end tag or, without one, its start tag.
func tokenizeFor(tree *doc.Tree, wanted map[*html.Node]doc.Span) {
	targets, names := occurrences(tree.Root, wanted)
	seen, depths, open := map[string]int{}, map[string]int{}, map[string][]openElement{}
	z := html.NewTokenizer(strings.NewReader(tree.Source))
	for at, pending := (doc.Span{}), len(targets); pending > 0; {
		kind := z.Next()
		at = doc.Span{Start: at.End, End: at.End + len(z.Raw())}
		if kind == html.ErrorToken {
			return
		}
		if kind == html.TextToken || kind == html.DoctypeToken {
			continue
		}
		token := z.Token()
		name := token.Data
		if kind != html.CommentToken && !names[name] {
			continue
		}
		if kind == html.EndTagToken {
			depths[name]--
			if stack := open[name]; len(stack) > 0 && stack[len(stack)-1].depth == depths[name] {
				n := stack[len(stack)-1].node
				wanted[n], open[name] = doc.Span{Start: wanted[n].Start, End: at.End}, stack[:len(stack)-1]
				pending--
			}
			continue
		}
		key := signature(name, token.Attr)
		if n := targets[occurrence{key, seen[key]}]; n != nil {
			if wanted[n] = at; n.FirstChild != nil {
				open[name] = append(open[name], openElement{n, depths[name]})
			} else {
				pending--
			}
		}
		if seen[key]++; kind == html.StartTagToken {
			depths[name]++
		}
	}
}

// occurrences ranks each wanted node among those with its signature, and lists their tag names.
func occurrences(root *html.Node, wanted map[*html.Node]doc.Span) (map[occurrence]*html.Node, map[string]bool) {
	targets, names, seen := map[occurrence]*html.Node{}, map[string]bool{}, map[string]int{}
	for n := range wanted {
		names[strings.ToLower(n.Data)] = true
	}
	for n := range root.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && names[strings.ToLower(n.Data)] {
			key := signature(n.Data, n.Attr)
			if _, ok := wanted[n]; ok {
				targets[occurrence{key, seen[key]}] = n
			}
			seen[key]++
		}
	}
	return targets, names
}

// sought is a wanted node and the first words in it.
type sought struct {
	node    *html.Node
	holder  *html.Node // the text node, comment or element that the words are in
	words   string
	repeats int // how many nodes since the last one found have these very words
}

// searchFor finds the first words of each wanted node in one pass over the
// source. A node whose words are written with entities there is not found.
func searchFor(tree *doc.Tree, wanted map[*html.Node]doc.Span) {
	var list []sought
	for n := range wanted {
		if holder, words := firstWords(n); words != "" && !strings.ContainsAny(words, "&<>\u00A0") {
			list = append(list, sought{node: n, holder: holder, words: words})
		}
	}
	from := 0
	for n := range tree.Root.Descendants() {
		if len(list) == 0 {
			return
		}
		for i := 0; i < len(list); i++ {
			s := &list[i]
			if s.holder != n {
				if n.Type == s.holder.Type && n.Type != html.ElementNode && n.Data == s.words {
					s.repeats++
				}
				continue
			}
			if span, ok := s.find(tree.Source, from); ok {
				wanted[s.node], from = span, span.Start
				for j := range list {
					list[j].repeats = 0
				}
			}
			list = slices.Delete(list, i, i+1)
			i--
		}
	}
}

// find returns the place of the words, between the signs that must enclose them.
func (s *sought) find(source string, from int) (doc.Span, bool) {
	opening, closing := ">", "<"
	switch s.holder.Type {
	case html.CommentNode:
		opening, closing = "-", "-"
	case html.ElementNode:
		opening, closing = `"'`, `"'`
	default:
	}
	lead := len(s.words) - len(strings.TrimLeft(s.words, " \t\n")) // a search that starts with a space is slow
	for skip := s.repeats; ; {
		i := strings.Index(source[from:], s.words[lead:])
		if i < 0 {
			return doc.Span{}, false
		}
		span := doc.Span{Start: from + i, End: from + i + len(s.words) - lead}
		from = span.End
		before, whole := strings.CutSuffix(source[:span.Start], s.words[:lead])
		if whole && before != "" && strings.Contains(opening, before[len(before)-1:]) && strings.Contains(closing, source[from:min(from+1, len(source))]) {
			if skip--; skip < 0 {
				return span, true
			}
		}
	}
}

// firstWords returns a comment's text, the first text in an element, or else its longest attribute.
func firstWords(n *html.Node) (holder *html.Node, words string) {
	if n.Type == html.CommentNode {
		return n, n.Data
	}
	for text := range n.Descendants() {
		if text.Type == html.TextNode && strings.TrimSpace(text.Data) != "" && text.Parent.DataAtom != atom.Style && text.Parent.DataAtom != atom.Script {
			return text, text.Data
		}
	}
	for _, a := range n.Attr {
		if len(a.Val) > len(words) && isProse(a.Val) {
			words = a.Val
		}
	}
	return n, words
}
