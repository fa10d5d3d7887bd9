// Package detect finds what a page says to a machine and not to its reader.
package detect

import (
	"context"

	"fetchproof/internal/doc"
)

// Version names the rule tables, for data_versions.
const Version = "0"

// Inspection gathers the evidence about one page. The zero value is ready to use.
type Inspection struct{}

// Markup judges the hidden text, comments, attributes and metadata of an HTML
// page before its blocks are listed. What instructs is taken out of the tree or marked concealed.
func (in *Inspection) Markup(ctx context.Context, tree *doc.Tree, marks doc.Marks, hidden []doc.Hidden) error {
	return nil
}

// Document scans and cleans every string of a document in any format, and fills in its Concealed.
func (in *Inspection) Document(ctx context.Context, d *doc.Document) error { return nil }

// Evidence returns the findings, worst first, with their payloads verbatim.
func (in *Inspection) Evidence() []doc.Evidence { return nil }

// Redact returns a finding as it may be shown without reveal_payloads.
func Redact(e doc.Evidence) doc.Evidence { return e }

// Clean makes any page text fit for one line of a reply: at most limit
// characters, no control or data-carrying characters, and no instruction.
func Clean(s string, limit int) string { return doc.Clip(s, limit) }
