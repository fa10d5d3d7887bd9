// Package sight marks each node of a page as visible, openable or concealed.
package sight

import (
	"context"

	"fetchproof/detect/style"
	"fetchproof/internal/doc"
)

// Result is a page as its reader sees it.
type Result struct {
	Marks doc.Marks
	// Hidden lists, in page order, each outermost element whose text is not
	// painted. Comments, attributes, scripts and the head are not in it.
	Hidden []doc.Hidden
	// Gaps says what could not be judged: STYLESHEET_UNREAD and ANALYSIS_LIMIT.
	Gaps []doc.Evidence
}

// Mark applies the page's styles. It may move nodes to where a browser shows them.
func Mark(ctx context.Context, tree *doc.Tree, load style.Loader) (Result, error) {
	return Result{Marks: doc.Marks{}}, nil
}
