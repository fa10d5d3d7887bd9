package harvest

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func parseMarkdown(source []byte) ast.Node {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	).Parse(text.NewReader(source))
}

// walk visits each node before its children.
func walk(root ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the callback returns no error
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

func (h *harvester) markdown() {
	// In a piece of HTML, indentation does not mean code.
	startsWithTag := bytes.HasPrefix(bytes.TrimSpace(h.source), []byte("<"))
	walk(parseMarkdown(h.source), func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Link:
			h.inline(n, n.Destination, n.Reference)
		case *ast.Image:
			h.inline(n, n.Destination, n.Reference)
		case *ast.LinkReferenceDefinition:
			if !bytes.HasPrefix(n.Label, []byte("^")) && looksLikeTarget(n.Destination) {
				h.destination(n.Destination, n.Pos())
			}
		case *ast.AutoLink:
			if url := n.Label(h.source); startsWith(url, "http") && n.AutoLinkType == ast.AutoLinkURL {
				h.destination(url, n.Pos())
			}
		case *ast.RawHTML:
			h.htmlLines(n.Segments, 0)
		case *ast.HTMLBlock:
			h.htmlLines(n.Lines(), n.ClosureLine.Stop)
		case *ast.CodeBlock:
			if startsWithTag {
				h.htmlLines(n.Lines(), 0)
			}
		}
	})
}

// looksLikeTarget tells "[1]: notes.md" from "[Note]: Important".
func looksLikeTarget(destination []byte) bool {
	return bytes.ContainsAny(bytes.TrimRight(destination, "."), "./#")
}

func (h *harvester) htmlLines(lines *text.Segments, end int) {
	if lines.Len() > 0 {
		h.html(lines.At(0).Start, max(end, lines.At(lines.Len()-1).Stop))
	}
}

// inline takes a link or an image. One by reference counts where it is defined, which is where it would be mended.
func (h *harvester) inline(n ast.Node, destination []byte, reference *ast.ReferenceLink) {
	if reference == nil {
		h.destination(destination, n.Pos())
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if words, ok := child.(*ast.Text); ok { // a URL that is only the link's text leads nowhere
			h.marked = append(h.marked, [2]int{words.Segment.Start, words.Segment.Stop})
		}
	}
}

// destination takes a link's target, which stands at or after the given place.
func (h *harvester) destination(written []byte, at int) {
	if len(written) == 0 {
		return
	}
	// The parser hands out slices of the source, and a slice's capacity tells where it starts.
	if offset := cap(h.source) - cap(written); offset >= 0 && offset < len(h.source) && &h.source[offset] == &written[0] {
		at = offset
	} else {
		at = min(max(at, 0), len(h.source))
		at += max(bytes.Index(h.source[at:min(len(h.source), at+len(written)+maxAttributeGap)], written), 0)
	}
	h.marked = append(h.marked, [2]int{at, at + len(written)})
	h.add(string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written)))), at)
}
