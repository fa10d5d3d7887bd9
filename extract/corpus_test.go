package extract

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"fetchproof/internal/doc"
)

// savedPages returns the *.html.gz pages of the folder that CORPUS names, by file name.
func savedPages(t testing.TB) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(os.Getenv("CORPUS"), "*.html.gz"))
	if len(files) == 0 {
		t.Skip("set CORPUS to a folder of saved pages")
	}
	pages := map[string]string{}
	for _, name := range files {
		pages[strings.TrimSuffix(filepath.Base(name), ".html.gz")] = Decode(gunzip(t, name), "text/html; charset=utf-8", doc.HTML)
	}
	return pages
}

func gunzip(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestSavedPagesParseAsWithThePlainParser(t *testing.T) {
	for name, source := range savedPages(t) {
		if limits := parse(t, source).Limits; len(limits) > 0 {
			t.Errorf("%s: limits %q", name, limits)
		}
		checkSameTree(t, source)
	}
}

func BenchmarkSavedPages(b *testing.B) {
	pages := savedPages(b)
	var trees []*doc.Tree
	var views []*doc.View
	stage := func(name string, run func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
	stage("html.Parse", func() {
		for _, source := range pages {
			_, _ = html.Parse(strings.NewReader(source))
		}
	})
	stage("Parse", func() {
		for _, source := range pages {
			parse(b, source)
		}
	})
	for _, source := range pages {
		trees = append(trees, parse(b, source))
		d, _ := Blocks(b.Context(), trees[len(trees)-1], nil)
		views = append(views, d.View(doc.PageScope))
	}
	stage("Blocks", func() {
		for _, tree := range trees {
			_, _ = Blocks(b.Context(), tree, nil)
		}
	})
	stage("Markdown", func() {
		for _, v := range views {
			Markdown(v, doc.Span{End: v.Bytes(20_000)})
		}
	})
}
