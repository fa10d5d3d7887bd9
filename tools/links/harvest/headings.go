package harvest

import (
	"html"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// Outline is what a fragment can name in a Markdown file.
type Outline struct {
	// IDs has each heading's id as GitHub makes it, and any that it declares as {#id}.
	IDs []string
	// HTML is the file's raw HTML, which may hold more ids.
	HTML string
}

// Headings returns the outline of a Markdown file.
func Headings(markdown string) Outline {
	source := []byte(withoutFrontMatter(newlines.Replace(markdown)))
	var outline Outline
	var raw strings.Builder
	seen := map[string]int{}
	walk(parseMarkdown(source), func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Heading:
			title := titleOf(n, source)
			if before, declared, ok := strings.Cut(title, "{#"); ok && strings.HasSuffix(declared, "}") {
				id, _, _ := strings.Cut(strings.TrimSuffix(declared, "}"), " ")
				outline.IDs, title = append(outline.IDs, id), strings.TrimSpace(before)
			}
			id := slug(title)
			if seen[id]++; seen[id] > 1 {
				id += "-" + strconv.Itoa(seen[id]-1)
			}
			outline.IDs = append(outline.IDs, id)
		case *ast.RawHTML:
			raw.Write(n.Segments.Value(source))
		case *ast.HTMLBlock:
			raw.Write(n.Lines().Value(source))
			if n.HasClosure() {
				raw.Write(n.ClosureLine.Value(source))
			}
		}
	})
	outline.HTML = raw.String()
	return outline
}

func withoutFrontMatter(markdown string) string {
	if rest, ok := strings.CutPrefix(markdown, "---\n"); ok {
		if _, body, closed := strings.Cut(rest, "\n---\n"); closed {
			return body
		}
	}
	return markdown
}

func titleOf(heading ast.Node, source []byte) string {
	var title strings.Builder
	walk(heading, func(node ast.Node) {
		if words, ok := node.(*ast.Text); ok && words.Parent().Kind() != ast.KindImage {
			title.Write(util.UnescapePunctuations(words.Value(source)))
		} else if link, ok := node.(*ast.AutoLink); ok {
			title.Write(link.Label(source))
		}
	})
	return html.UnescapeString(title.String())
}

func slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
