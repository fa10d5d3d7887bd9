package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestRestoredResultIsWhatTheLibraryWouldSend(t *testing.T) {
	handler := SetAside(func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent("<a>\n\"\xff水")}, RawStructuredContent: []byte(`{"ok":true}`)}, nil
	})
	encode := func(ctx context.Context) []byte {
		result, _ := handler(ctx, mcp.CallToolRequest{})
		encoded, _ := json.Marshal(result)
		return encoded
	}
	ctx, aside := WithAside(t.Context())
	var ours, theirs any
	if err := json.Unmarshal(bytes.Join(aside.Restore(encode(ctx)), nil), &ours); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(encode(t.Context()), &theirs); err != nil || !reflect.DeepEqual(ours, theirs) {
		t.Errorf("got %v, want %v (%v)", ours, theirs, err)
	}
	if aside.Restore([]byte(`{"method":"notifications/progress"}`)) != nil {
		t.Error("another message was taken for the result")
	}
}
