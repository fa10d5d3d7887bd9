package tools

import (
	"crypto/rand"
	"strings"
)

// fence writes what body writes between tags that no page can guess, and so cannot close.
func fence(w *strings.Builder, kind string, body func()) {
	tag := "untrusted-" + kind + "-" + strings.ToLower(rand.Text()[:10])
	w.WriteString("<" + tag + ">\n")
	body()
	if !strings.HasSuffix(w.String(), "\n") {
		w.WriteByte('\n')
	}
	w.WriteString("</" + tag + ">\n")
}
