// Package anchors finds words in a page's text: selectors, text fragments and quote alignment.
package anchors

import "fetchproof/internal/doc"

// Anchor cites one passage, by W3C selectors and by a link that a browser highlights.
type Anchor struct {
	ID     string `json:"id"`
	Prefix string `json:"prefix"`
	Exact  string `json:"exact"`
	Suffix string `json:"suffix"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	URL    string `json:"url"`
}

// Citer makes anchors into one page. It is safe for concurrent use.
type Citer struct{}

// NewCiter takes the view of the whole page, and the page's URL without a fragment. It does no work until it is used.
func NewCiter(page *doc.View, url string) *Citer { return &Citer{} }

// Cite returns the anchor, without an ID, for some bytes of any view of the page.
func (c *Citer) Cite(v *doc.View, passage doc.Span) Anchor { return Anchor{} }

// Find returns where a browser lands for a fragment directive: what follows ":~:" in a URL.
func (c *Citer) Find(directive string) (doc.Pos, bool) { return doc.Pos{}, false }

// Passages returns, in order, the stretches worth citing within some bytes of a view.
func Passages(v *doc.View, within doc.Span) []doc.Span { return nil }
