// Package pdf reads the text of a PDF into blocks.
package pdf

import (
	"context"

	"fetchproof/internal/doc"
	"fetchproof/internal/fault"
	"fetchproof/internal/weburl"
)

// Read returns the paragraphs that a reader sees, with the rest in Concealed. Its errors are *fault.Error.
func Read(ctx context.Context, file []byte, at weburl.URL) (*doc.Document, error) {
	return nil, fault.New(fault.Unsupported, "PDFs cannot be read")
}
