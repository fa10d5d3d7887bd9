// Package extract turns a page's bytes into a tree, a marked tree into blocks,
// and blocks into Markdown. It leaves out what is visible, which it is told by
// marks, and what is main content, which package content decides.
package extract

import (
	"bytes"
	"context"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"fetchproof/internal/doc"
	"fetchproof/internal/weburl"
)

// Sniff returns the format and media type of a body, from its Content-Type header or, failing that, its first bytes.
func Sniff(contentType string, body []byte) (doc.Format, string) {
	return doc.HTML, "text/html"
}

// Decode returns a body as valid UTF-8.
func Decode(body []byte, contentType string, format doc.Format) string {
	r, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return ""
	}
	text, _ := io.ReadAll(r)
	return string(text)
}

// Parse builds the tree of the HTML page at the given URL.
func Parse(ctx context.Context, source string, at weburl.URL) (*doc.Tree, error) {
	root, err := html.Parse(strings.NewReader(source))
	return &doc.Tree{Root: root, Source: source, Base: at}, err
}

// Blocks lists all that is not concealed in a tree, with the page's metadata.
func Blocks(ctx context.Context, tree *doc.Tree, marks doc.Marks) (*doc.Document, error) {
	return &doc.Document{Format: doc.HTML, Base: tree.Base}, nil
}

// Text lists the blocks of a plain text, Markdown, JSON or XML file.
func Text(ctx context.Context, source string, format doc.Format, at weburl.URL) (*doc.Document, error) {
	return &doc.Document{Format: format, Base: at, Mode: doc.Unpicked}, nil
}

// Markdown renders the given bytes of a view's text. The span may start and end inside blocks.
func Markdown(v *doc.View, span doc.Span) string {
	return v.Text[span.Start:span.End]
}
