// Package extract turns a page's bytes into a tree, a marked tree into blocks,
// and blocks into Markdown. It leaves out what is visible, which it is told by
// marks, and what is main content, which package content decides.
package extract

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"fetchproof/internal/doc"
	"fetchproof/internal/weburl"
)

// Parse builds the tree of the HTML page at the given URL.
func Parse(ctx context.Context, source string, at weburl.URL) (*doc.Tree, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	tree := &doc.Tree{Root: root, Source: source, Base: at}
	for n := range root.Descendants() {
		if href, ok := doc.Attr(n, "href"); ok && n.Data == "base" {
			if base, err := at.Resolve(href); err == nil {
				tree.Base = base
			}
			break
		}
	}
	return tree, ctx.Err()
}
