package rig

import (
	"net/http"
	"strconv"

	"fetchproof/internal/saved"
)

// Corpus returns the bodies of the pages saved in a folder.
func Corpus(folder string) ([][]byte, error) {
	pages, err := saved.Read(folder)
	bodies := make([][]byte, len(pages))
	for i, p := range pages {
		bodies[i] = []byte(p.HTML)
	}
	return bodies, err
}

// HTML is the content type of a saved page.
const HTML = "text/html; charset=utf-8"

// File answers with a body.
func File(contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // the client may hang up early
	}
}
