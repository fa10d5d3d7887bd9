package rig

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
)

// Corpus returns the pages saved in a folder as *.html.gz, in the order of their names.
func Corpus(folder string) ([][]byte, error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.html.gz"))
	if len(files) == 0 {
		return nil, fmt.Errorf("no *.html.gz in %q", folder)
	}
	pages := make([][]byte, len(files))
	for i, file := range files {
		var err error
		if pages[i], err = gunzip(file); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func gunzip(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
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
