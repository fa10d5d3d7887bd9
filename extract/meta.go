package extract

import (
	"time"

	"golang.org/x/net/html/atom"

	"fetchproof/internal/doc"
)

func field(s string) string { return doc.Clip(squeeze(s), 300) }

func parseDate(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s)
	return t.UTC()
}

func readMeta(tree *doc.Tree, _ doc.Marks, _ *doc.Document) doc.Meta {
	var meta doc.Meta
	for n := tree.Root; n != nil && n.DataAtom != atom.Body; n = next(n, nil) {
		switch {
		case n.DataAtom == atom.Html:
			meta.Language = field(doc.AttrValue(n, "lang"))
		case n.DataAtom == atom.Title && n.FirstChild != nil:
			meta.Title = field(n.FirstChild.Data)
		}
	}
	return meta
}
