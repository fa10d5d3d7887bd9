// Package content decides, block by block, what is a page's main content.
package content

import (
	"context"

	"fetchproof/internal/doc"
)

// Version names the model, for data_versions.
const Version = "0"

// Pick sets Main on the blocks of the main content, and the document's Mode.
func Pick(ctx context.Context, tree *doc.Tree, d *doc.Document) error {
	for i := range d.Blocks {
		d.Blocks[i].Main = true
	}
	d.Mode = doc.Picked
	return nil
}
