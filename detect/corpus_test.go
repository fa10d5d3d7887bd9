package detect_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"fetchproof/internal/doc"
	"fetchproof/internal/saved"
)

func TestOrdinaryPagesRaiseNoAlarm(t *testing.T) {
	for _, p := range saved.Pages(t) {
		name, source := p.ID, p.HTML
		for _, e := range inspect(t, source, doc.HTML).evidence {
			words := (e.Data.Payload + e.Data.Decoded)[e.Data.Focus:]
			if e.Severity.Rank() >= doc.Medium.Rank() || e.Code == doc.AnalysisLimit {
				t.Errorf("%s: %s %s %v %.300q", name, e.Code, e.Data.Technique, e.Data.Families, words)
			} else if e.Code != doc.HiddenText {
				t.Logf("%s: %s %s %s %v %.200q", name, e.Severity, e.Code, e.Data.Technique, e.Data.Families, words)
			}
		}
	}
}

// BenchmarkCorpus reports the time spent here as a share of a bare parse of the same pages.
func BenchmarkCorpus(b *testing.B) {
	pages := saved.Pages(b)
	for b.Loop() {
		var parsing, scanning time.Duration
		for _, p := range pages {
			source := p.HTML
			began := time.Now()
			if _, err := html.Parse(strings.NewReader(source)); err == nil {
				parsing += time.Since(began)
				scanning += inspect(b, source, doc.HTML).took
			}
		}
		b.ReportMetric(float64(scanning)/float64(parsing), "parses")
	}
}
