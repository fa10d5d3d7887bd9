package detect_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"fetchproof/detect"
	"fetchproof/detect/sight"
	"fetchproof/extract"
	"fetchproof/internal/doc"
	"fetchproof/internal/weburl"
)

// savedPages calls visit with each page that FETCHPROOF_CORPUS names: a pattern for .html.gz files.
func savedPages(tb testing.TB, visit func(name, source string)) {
	tb.Helper()
	files, _ := filepath.Glob(os.Getenv("FETCHPROOF_CORPUS"))
	if len(files) == 0 {
		tb.Skip("FETCHPROOF_CORPUS names no saved pages")
	}
	for _, file := range files {
		packed, err := os.Open(file)
		if err != nil {
			tb.Fatal(err)
		}
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			tb.Fatal(err)
		}
		body, err := io.ReadAll(unpacked)
		if packed.Close(); err != nil {
			tb.Fatal(err)
		}
		visit(filepath.Base(file), extract.Decode(body, "text/html; charset=utf-8", doc.HTML))
	}
}

// inspected is a page after every stage up to detection.
type inspected struct {
	*doc.Document
	evidence []doc.Evidence
	took     time.Duration // in this package
}

func inspect(tb testing.TB, source string, format doc.Format) inspected {
	tb.Helper()
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	var in detect.Inspection
	var page inspected
	at, err := weburl.Parse("https://example.com/page")
	must(err)
	if format == doc.HTML {
		tree, err := extract.Parse(tb.Context(), source, at)
		must(err)
		seen, err := sight.Mark(tb.Context(), tree, nil)
		must(err)
		began := time.Now()
		must(in.Markup(tb.Context(), tree, seen.Marks, seen.Hidden))
		page.took = time.Since(began)
		page.Document, err = extract.Blocks(tb.Context(), tree, seen.Marks)
		must(err)
	} else {
		page.Document, err = extract.Text(tb.Context(), source, format, at)
		must(err)
	}
	began := time.Now()
	must(in.Document(tb.Context(), page.Document))
	page.evidence = in.Evidence()
	page.took += time.Since(began)
	return page
}

func TestOrdinaryPagesRaiseNoAlarm(t *testing.T) {
	savedPages(t, func(name, source string) {
		for _, e := range inspect(t, source, doc.HTML).evidence {
			words := (e.Data.Payload + e.Data.Decoded)[e.Data.Focus:]
			if e.Severity.Rank() >= doc.Medium.Rank() || e.Code == doc.AnalysisLimit {
				t.Errorf("%s: %s %s %v %.300q", name, e.Code, e.Data.Technique, e.Data.Families, words)
			} else if e.Code != doc.HiddenText {
				t.Logf("%s: %s %s %s %v %.200q", name, e.Severity, e.Code, e.Data.Technique, e.Data.Families, words)
			}
		}
	})
}

// BenchmarkCorpus reports the time spent here as a share of a bare parse of the same pages.
func BenchmarkCorpus(b *testing.B) {
	for b.Loop() {
		var parsing, scanning time.Duration
		savedPages(b, func(_, source string) {
			began := time.Now()
			if _, err := html.Parse(strings.NewReader(source)); err == nil {
				parsing += time.Since(began)
				scanning += inspect(b, source, doc.HTML).took
			}
		})
		b.ReportMetric(float64(scanning)/float64(parsing), "parses")
	}
}
