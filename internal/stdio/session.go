package stdio

import (
	"context"
	stdjson "encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
)

// session is the one client at the other end of the streams.
type session struct {
	notifications chan mcp.JSONRPCNotification
	initialized   atomic.Bool

	mu     sync.Mutex
	out    io.Writer
	buffer []byte
}

const keptBuffer = 256 << 10

func (s *session) SessionID() string { return "stdio" }
func (s *session) Initialize()       { s.initialized.Store(true) }
func (s *session) Initialized() bool { return s.initialized.Load() }

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

func (s *session) forward(ctx context.Context) {
	for {
		select {
		case notification := <-s.notifications:
			s.mu.Lock()
			s.send(notification)
			s.mu.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

// write sends a reply, if there is one, after the notifications that came before it.
func (s *session) write(message mcp.JSONRPCMessage) {
	if message == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		select {
		case notification := <-s.notifications:
			s.send(notification)
		default:
			s.send(message)
			return
		}
	}
}

// send drops its errors: every message encodes, and a client that stops reading soon ends our input too.
func (s *session) send(message mcp.JSONRPCMessage) {
	line := append(appendMessage(s.buffer[:0], message), '\n')
	_, _ = s.out.Write(line)
	if cap(line) <= keptBuffer {
		s.buffer = line
	}
}

// appendMessage encodes a message as mcp-go would. The two large members of a
// tool's result are put in by hand, as encoding/json would scan each of them twice more.
func appendMessage(line []byte, message mcp.JSONRPCMessage) []byte {
	response, _ := message.(mcp.JSONRPCResponse)
	result, ok := response.Result.(*mcp.CallToolResult)
	var text mcp.TextContent
	if ok = ok && len(result.Content) == 1 && len(result.RawStructuredContent) > 0; ok {
		text, ok = result.Content[0].(mcp.TextContent)
	}
	if !ok {
		return appendJSON(line, message)
	}
	line = appendJSON(append(line, `{"jsonrpc":"2.0","id":`...), response.ID)
	line, _ = jsontext.AppendQuote(append(line, `,"result":{"content":[{"type":"text","text":`...), text.Text) // it mends invalid UTF-8
	line = append(append(line, `}],"structuredContent":`...), result.RawStructuredContent...)
	if result.Meta != nil {
		line = appendJSON(append(line, `,"_meta":`...), result.Meta)
	}
	if result.ResultType != "" {
		line = appendJSON(append(line, `,"resultType":`...), result.ResultType)
	}
	return append(line, "}}"...)
}

func appendJSON(line []byte, value any) []byte {
	encoded, _ := stdjson.Marshal(value)
	return append(line, encoded...)
}
