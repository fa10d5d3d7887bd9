package hosted

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// mcpReply is what the MCP library writes to.
//
// The library would encode a result twice and scan it four times, holding a copy each time.
// So it is given a marker in place of each of the two large members, and Write puts them back.
type mcpReply struct {
	*exchange
	aside atomic.Pointer[largeMembers] // progress is written from another goroutine
}

type largeMembers struct{ text, structured standIn }

// standIn is some JSON, and the JSON string that stands for it, which no caller can guess.
type standIn struct{ marker, json []byte }

type mcpReplyKey struct{}

// setAside is the middleware that swaps the markers in.
func setAside(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := next(ctx, request)
		if err != nil || len(result.Content) != 1 || len(result.RawStructuredContent) == 0 {
			return result, err
		}
		if text, ok := result.Content[0].(mcp.TextContent); ok {
			quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text.Text)*9/8), text.Text) // it mends invalid UTF-8
			text.Text = rand.Text()
			aside := &largeMembers{
				text:       standIn{[]byte(`"` + text.Text + `"`), quoted},
				structured: standIn{[]byte(`"` + rand.Text() + `"`), result.RawStructuredContent},
			}
			result.Content[0], result.RawStructuredContent = text, aside.structured.marker
			ctx.Value(mcpReplyKey{}).(*mcpReply).aside.Store(aside)
		}
		return result, nil
	}
}

// Write takes one whole message, or one whole event.
func (r *mcpReply) Write(p []byte) (int, error) {
	aside := r.aside.Load()
	if aside == nil || !bytes.Contains(p, aside.text.marker) {
		return r.exchange.Write(p)
	}
	parts := [][]byte{p}
	for _, member := range []standIn{aside.text, aside.structured} {
		i := slices.IndexFunc(parts, func(part []byte) bool { return len(part) <= len(p) && bytes.Contains(part, member.marker) })
		before, after, _ := bytes.Cut(parts[i], member.marker)
		parts = slices.Replace(parts, i, i+1, before, member.json, after)
	}
	r.send(parts...)
	return len(p), nil
}

// WriteHeader gives a call that one of our limits ended the status that it has on REST, unless progress has been sent.
func (r *mcpReply) WriteHeader(status int) {
	if r.Header().Get("Content-Type") == "text/event-stream" {
		r.Header().Set("X-Accel-Buffering", "no") // or nginx holds progress back
	} else if r.refusal != nil {
		status = http.StatusTooManyRequests
	}
	r.exchange.WriteHeader(status)
}

func (r *mcpReply) Flush()          { _ = http.NewResponseController(r.ResponseWriter).Flush() }
func (r *mcpReply) CanStream() bool { return true }
