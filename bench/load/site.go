package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

const largeBytes = 20_000_000

// site serves the corpus from memory.
type site struct {
	*httptest.Server
	urls     []string
	largeURL string
}

func (s *site) host() string { return s.Listener.Addr().String() }

func startSite(corpus string, delay time.Duration) (*site, error) {
	files, _ := filepath.Glob(filepath.Join(corpus, "*.html.gz"))
	if len(files) == 0 {
		return nil, fmt.Errorf("no *.html.gz in %s", corpus)
	}
	mux := http.NewServeMux()
	s := &site{Server: httptest.NewServer(mux)}
	publish := func(path string, page []byte) string {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(delay)
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Length", strconv.Itoa(len(page)))
			w.Write(page)
		})
		return s.URL + path
	}
	// The large page is all markup and text, since a script costs next to nothing to parse.
	bulk := regexp.MustCompile(`(?is)^.*?<body[^>]*>|<script.*?</script>|<style.*?</style>|<svg.*?</svg>|<meta[^>]*>|<link[^>]*>`)
	var joined []byte
	for i, file := range files {
		page, err := gunzip(file)
		if err != nil {
			return nil, err
		}
		s.urls = append(s.urls, publish(fmt.Sprintf("/%d.html", i), page))
		if *large && len(joined) < largeBytes/10 {
			joined = append(joined, bulk.ReplaceAll(page, nil)...)
		}
	}
	if len(joined) > 0 {
		s.largeURL = publish("/large.html", bytes.Repeat(joined, largeBytes/len(joined)+1)[:largeBytes])
	}
	return s, nil
}

func gunzip(file string) ([]byte, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
