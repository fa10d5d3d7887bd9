package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"time"

	"fetchproof/bench/rig"
)

const largeBytes = 20_000_000

// site serves the corpus from memory.
type site struct {
	*httptest.Server
	urls     []string
	largeURL string
}

func startSite(corpus string, delay time.Duration) (*site, error) {
	pages, err := rig.Corpus(corpus)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	s := &site{Server: httptest.NewServer(mux)}
	publish := func(path string, page []byte) string {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			rig.File(rig.HTML, page)(w, r)
		})
		return s.URL + path
	}
	// The large page is all markup and text, since a script costs next to nothing to parse.
	bulk := regexp.MustCompile(`(?is)^.*?<body[^>]*>|<script.*?</script>|<style.*?</style>|<svg.*?</svg>|<meta[^>]*>|<link[^>]*>`)
	var joined []byte
	for i, page := range pages {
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
