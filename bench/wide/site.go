package main

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fetchproof/bench/rig"
)

const (
	slowAnswer = 100 * time.Millisecond
	slowSheets = 8
)

// repeated formats 0, 1, 2 and so on, until there are n of them or size bytes.
func repeated(n, size int, format string) []byte {
	var all []byte
	for i := 0; i < n && len(all) < size; i++ {
		all = fmt.Appendf(all, format, i, i%10)
	}
	return all
}

func page(head string, body []byte) []byte {
	return fmt.Appendf(nil, `<!doctype html><html lang="en"><head><title>Notes</title>%s</head><body><main><h1>Notes</h1>`+
		`<p>On the first day the gauge was read at noon, and the team wrote the reading in the shared notebook.</p>%s</main></body></html>`, head, body)
}

const section = `<section id="s%[1]d" class="c%[1]d"><h2>%[1]d. Requests of kind %[2]d</h2><p>Implementations <em class="rfc">must not</em> retry a ` +
	`<a href="#s%[2]d">request</a> more than %[1]d times, unless the <code>Retry-After</code> field of the answer says otherwise.</p>` +
	`<ol><li>Let <var>n</var> be the number of attempts.<li>If <var>n</var> is %[1]d, return failure.</ol><pre>attempt(%[1]d);</pre></section>`

func startSite() *httptest.Server {
	const plenty = 1 << 30
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	spec := page("", repeated(plenty, 13_000_000, section))
	if *specFile != "" {
		spec = must(os.ReadFile(*specFile))
	}
	if *pdfFile != "" {
		mux.Handle("/pdf", rig.File("application/pdf", must(os.ReadFile(*pdfFile))))
	}
	mux.Handle("/spec", rig.File(rig.HTML, spec))
	mux.Handle("/tiny", rig.File(rig.HTML, page("", nil)))
	mux.Handle("/styled", rig.File(rig.HTML, page(`<link rel="stylesheet" href="/large.css">`, repeated(100, plenty, section))))
	mux.Handle("/large.css", rig.File("text/css", repeated(plenty, 4_000_000, "main .c%[1]d > p a, .d%[1]d:hover{color:#%[2]d34;margin:%[2]dpx;display:block}\n")))
	mux.Handle("/pages/", rig.File(rig.HTML, page("", repeated(20, plenty, section))))
	mux.Handle("/docs/part-7/topic-4997", rig.File(rig.HTML, page("", nil)))
	mux.Handle("/sitemap.xml", rig.File("application/xml",
		fmt.Appendf(nil, "<urlset>%s</urlset>", repeated(50_000, plenty, "<url><loc>"+site.URL+"/docs/part-%[2]d/topic-%[1]d</loc></url>\n"))))
	return site
}

func startSlowSite() *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/page", rig.File(rig.HTML, page(string(repeated(slowSheets, 1<<20, `<link rel="stylesheet" href="/css/%d-%d.css">`)), nil)))
	mux.Handle("/css/", rig.File("text/css", []byte("p{color:#222}")))
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(slowAnswer)
		mux.ServeHTTP(w, r)
	}))
}

// writeLinkFiles writes 100 Markdown files of 100 different links each.
func writeLinkFiles(folder, origin string) (files []string) {
	for i := range 100 {
		name := filepath.Join(folder, fmt.Sprintf("%d.md", i))
		format := strings.ReplaceAll("See [part %[1]d](ORIGIN-%[1]d#s%[2]d) for more.\n\n", "ORIGIN", fmt.Sprintf("%s/pages/%d", origin, i))
		if err := os.WriteFile(name, repeated(100, 1<<20, format), 0o600); err != nil {
			log.Fatal(err)
		}
		files = append(files, name)
	}
	return files
}
