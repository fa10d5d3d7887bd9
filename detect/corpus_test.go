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

	"fetchproof/extract"
	"fetchproof/internal/doc"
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
