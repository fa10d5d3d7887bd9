// Package style is a CSS cascade that answers one question: is this text painted?
package style

import (
	"context"

	"fetchproof/internal/weburl"
)

// Sheet is a parsed stylesheet. It is safe to share between pages that are read at the same time.
type Sheet struct{}

// Parse reads a stylesheet. Its imports resolve against at.
func Parse(css string, at weburl.URL) *Sheet { return &Sheet{} }

// Size is roughly the bytes of memory that the sheet holds.
func (s *Sheet) Size() int { return 0 }

// Loader gets the sheet at a URL. It returns nil, nil where a browser would
// apply no sheet, as for a 404. It is called from several goroutines at once, and
// keeps the page's budget of sheets, bytes and time.
type Loader func(ctx context.Context, at weburl.URL) (*Sheet, error)
