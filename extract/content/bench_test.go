package content_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"fetchproof/extract/content"
)

// BenchmarkCorpus reports the cost of Pick as a multiple of a bare parse, over the
// *.html.gz pages of the folder that CORPUS names. Each page's fastest run counts.
func BenchmarkCorpus(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("CORPUS"), "*.html.gz"))
	if len(paths) == 0 {
		b.Skip("set CORPUS to a folder of saved pages")
	}
	var parsing, picking time.Duration
	for b.Loop() {
		for _, path := range paths {
			source := unzip(b, path)
			tree, d := blocksOf(b, source)
			picking += fastest(b, func() error { return content.Pick(b.Context(), tree, d) })
			parsing += fastest(b, func() error { _, err := html.Parse(strings.NewReader(source)); return err })
		}
	}
	b.ReportMetric(float64(picking)/float64(parsing), "parses/page")
	b.ReportMetric(float64(picking.Microseconds())/float64(b.N*len(paths)), "µs/page")
}

func fastest(b *testing.B, run func() error) time.Duration {
	best := time.Hour
	for range 3 {
		start := time.Now()
		if err := run(); err != nil {
			b.Fatal(err)
		}
		best = min(best, time.Since(start))
	}
	return best
}

func unzip(b *testing.B, path string) string {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	source, err := io.ReadAll(r)
	if err != nil {
		b.Fatal(err)
	}
	return strings.ToValidUTF8(string(source), "\uFFFD")
}

func BenchmarkLongPage(b *testing.B) {
	tree, d := blocksOf(b, repeated("<p>"+sentence+" <a href=/more>More</a></p>", 20_000))
	for b.Loop() {
		if err := content.Pick(b.Context(), tree, d); err != nil {
			b.Fatal(err)
		}
	}
}
