// Package wire gets a tool's result past mcp-go's encoder, which would encode it
// twice and scan it four times, holding a copy each time. The library is given a marker in
// place of each of the two large members, and the transport puts them back. All else is left to it.
package wire

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Aside holds the large members of one call's result. A nil one holds none.
type Aside struct {
	members atomic.Pointer[[2]standIn] // progress is written from another goroutine
}

// standIn is some JSON, and the JSON string that stands for it, which no caller can guess.
type standIn struct{ marker, json []byte }

type asideKey struct{}

// WithAside returns the context for one call on a server that has [SetAside].
func WithAside(ctx context.Context) (context.Context, *Aside) {
	aside := &Aside{}
	return context.WithValue(ctx, asideKey{}, aside), aside
}

// SetAside is the middleware that swaps the markers in.
func SetAside(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := next(ctx, request)
		aside, wanted := ctx.Value(asideKey{}).(*Aside)
		if err != nil || !wanted || len(result.Content) != 1 || len(result.RawStructuredContent) == 0 {
			return result, err
		}
		if text, ok := result.Content[0].(mcp.TextContent); ok {
			quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text.Text)*9/8), text.Text) // it mends invalid UTF-8
			text.Text = rand.Text()
			members := [2]standIn{{[]byte(`"` + text.Text + `"`), quoted}, {[]byte(`"` + rand.Text() + `"`), result.RawStructuredContent}}
			result.Content[0], result.RawStructuredContent = text, members[1].marker
			aside.members.Store(&members)
		}
		return result, nil
	}
}

// Restore returns an encoded message in parts, with the members back in place. It returns nil for any message but the result.
func (a *Aside) Restore(message []byte) [][]byte {
	if a == nil || a.members.Load() == nil {
		return nil
	}
	first, second := a.members.Load()[0], a.members.Load()[1]
	if bytes.Index(message, first.marker) > bytes.Index(message, second.marker) {
		first, second = second, first
	}
	before, rest, _ := bytes.Cut(message, first.marker)
	between, after, found := bytes.Cut(rest, second.marker)
	if !found {
		return nil
	}
	return [][]byte{before, first.json, between, second.json, after}
}
