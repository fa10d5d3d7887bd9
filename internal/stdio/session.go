package stdio

import (
	"bufio"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"fetchproof/internal/wire"
)

// session is the one client at the other end of the streams.
type session struct {
	notifications chan mcp.JSONRPCNotification
	initialized   atomic.Bool

	mu  sync.Mutex
	out *bufio.Writer
}

func (s *session) SessionID() string { return "stdio" }
func (s *session) Initialize()       { s.initialized.Store(true) }
func (s *session) Initialized() bool { return s.initialized.Load() }

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

func (s *session) forward(ctx context.Context) {
	for {
		select {
		case notification := <-s.notifications:
			s.mu.Lock()
			s.send(notification, nil)
			s.mu.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

// write sends a reply, if there is one, after the notifications that came before it.
func (s *session) write(message mcp.JSONRPCMessage, aside *wire.Aside) {
	if message == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		select {
		case notification := <-s.notifications:
			s.send(notification, nil)
		default:
			s.send(message, aside)
			return
		}
	}
}

// send drops its errors: every message encodes, and a client that stops reading soon ends our input too.
func (s *session) send(message mcp.JSONRPCMessage, aside *wire.Aside) {
	encoded, _ := json.Marshal(message)
	parts := aside.Restore(encoded)
	if parts == nil {
		parts = [][]byte{encoded}
	}
	for _, part := range parts {
		_, _ = s.out.Write(part)
	}
	_ = s.out.WriteByte('\n')
	_ = s.out.Flush()
}
