package anchors

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"fetchproof/internal/doc"
	_ "fetchproof/internal/seeded"
)

func viewOf(paragraphs ...string) *doc.View {
	d := &doc.Document{Format: doc.HTML}
	for _, text := range paragraphs {
		d.Blocks = append(d.Blocks, doc.Block{Text: text})
	}
	return d.View(doc.PageScope)
}

// lastSpan returns where words last stand in a view.
func lastSpan(v *doc.View, words string) doc.Span {
	at := strings.LastIndex(v.Text, words)
	return doc.Span{Start: at, End: at + len(words)}
}

func TestLinks(t *testing.T) {
	const ferry = "The ferry does not run when the river stands above the red mark."
	for _, c := range []struct {
		name, passage, want string
		page                []string
	}{
		{"short", "Well-known, R&D", "Well%2Dknown%2C%20R%26D", []string{"Well-known, R&D work"}},
		{"long", ferry, "The%20ferry%20does%20not,above%20the%20red%20mark%2E", []string{ferry}},
		{"repeated", ferry, "Winter%20notice-,The%20ferry%20does%20not,above%20the%20red%20mark%2E", []string{ferry, "Winter notice", ferry}},
		{"repeated in other case", "cafe noir", "then%20some-,cafe%20noir", []string{"CAFÉ NOIR and then some cafe noir"}},
		{"line break", "Ask at the\ncottage", "Ask%20at%20the,cottage", []string{"Ask at the\ncottage"}},
		{"inside a word", "the town", "the%20town,-%27s", []string{"It is the town's own"}},
		{"no spaces", "水位", "%E5%B9%B4-,%E6%B0%B4%E4%BD%8D,-%E4%BD%8E", []string{"年水位低。"}},
	} {
		v := viewOf(c.page...)
		if got := NewCiter(v, "u").Cite(v, lastSpan(v, c.passage)).URL; got != "u#:~:text="+c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLinkUsesPaintedText(t *testing.T) {
	d := &doc.Document{Format: doc.HTML, Blocks: []doc.Block{{Text: "It held 10^6 cells", Runs: []doc.Run{
		{End: 10},
		{Start: 10, End: 12, Style: doc.Repainted, Painted: "6"},
		{Start: 12, End: 18},
		{Start: 18, End: 18, Style: doc.Marker | doc.Repainted, Painted: "1"},
	}}}}
	v := d.View(doc.PageScope)
	if got, want := NewCiter(v, "").Cite(v, v.Span(0)).URL, "#:~:text=It%20held%20106%20cells,-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinkAvoidsTextForScreenReaders(t *testing.T) {
	v := viewOf("Winter notice", "No ferry today")
	v.Doc.Concealed = []doc.Hidden{{Text: "No ferry today", Source: doc.FromCSS, Technique: "clip"}}
	if got, want := NewCiter(v, "").Cite(v, v.Span(1)).URL, "#:~:text=Winter%20notice-,No%20ferry%20today"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPDFLinksToItsPage(t *testing.T) {
	v := (&doc.Document{Format: doc.PDF, Blocks: []doc.Block{{Text: "One", Page: 1}, {Text: "Two", Page: 7}}}).View(doc.PageScope)
	if got := NewCiter(v, "u").Cite(v, v.Span(1)).URL; got != "u#page=7" {
		t.Errorf("got %s", got)
	}
}

func TestFind(t *testing.T) {
	v := viewOf("The old Café isn't open.", "The old mill is well-known, and 100% stone.")
	for directive, block := range map[string]int{
		"text=the%20old":               0,
		"text=OLD%20cafe":              0,
		"text=old,-mill":               1,
		"text=open.-,The%20old":        1,
		"text=Caf%C3%A9,stone":         0,
		"text=100%%20stone":            1,
		"text=absent&text=mill":        1,
		"other=1&text=well%2Dknown":    1,
		"text=he%20old":                -1,
		"text=isn":                     -1,
		"text=open.%20The":             -1,
		"text=stone,mill":              -1,
		"text=":                        -1,
		"text=The,old,mill":            -1,
		"text=Caf%C3%A9-,mill":         -1,
		"text=open.%0AThe%20old%20mil": -1,
	} {
		pos, ok := NewCiter(v, "").Find(directive)
		if ok != (block >= 0) || ok && pos.Block != block {
			t.Errorf("%s: got %v %v, want block %d", directive, pos, ok, block)
		}
	}
}

func TestPassages(t *testing.T) {
	long := strings.Repeat("Dr. Hale measured the channel again and wrote down each reading. ", 10)
	v := viewOf("Menu", "A paragraph of moderate length. It stays whole.", strings.TrimSpace(long))
	found := Passages(v, doc.Span{End: len(v.Text)})
	if len(found) != 3 || found[0] != v.Span(1) {
		t.Fatalf("got %v", found)
	}
	for _, s := range found[1:] {
		if text := v.Text[s.Start:s.End]; !strings.HasPrefix(text, "Dr. Hale") || !strings.HasSuffix(text, "reading.") {
			t.Errorf("not whole sentences: %q", text)
		}
	}
	if v := viewOf("Hi"); len(Passages(v, v.Span(0))) != 1 {
		t.Error("a page with any text should have a passage")
	}
}

// Every link leads back to its passage, by scanning and through the index, when
// each paragraph starts with a word of its own.
func TestLinksLeadBack(t *testing.T) {
	word := rapid.SampledFrom([]string{"the", "The", "mill", "café", "cafe", "isn't", "1.5", "水位", "は", "😀", "a-b,", "end.", "\n"})
	rapid.Check(t, func(t *rapid.T) {
		var paragraphs []string
		for i, words := range rapid.SliceOfN(rapid.SliceOfN(word, 1, 30), 1, 8).Draw(t, "page") {
			paragraphs = append(paragraphs, fmt.Sprintf("n%d of %s end", i, strings.Join(words, " ")))
		}
		v := viewOf(paragraphs...)
		units := utf16.Encode([]rune(v.Text))
		c := NewCiter(v, "")
		if rapid.Bool().Draw(t, "indexed") {
			c.painted.scanned = 1 << 30
		}
		for _, s := range Passages(v, doc.Span{End: len(v.Text)}) {
			a := c.Cite(v, s)
			if got := string(utf16.Decode(units[a.Start:a.End])); got != a.Exact {
				t.Fatalf("offsets give %q, not %q", got, a.Exact)
			}
			if pos, ok := c.Find(strings.TrimPrefix(a.URL, "#:~:")); !ok || pos != v.Pos(s.Start) {
				t.Fatalf("%s leads to %v %v, not %v", a.URL, pos, ok, v.Pos(s.Start))
			}
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add("The old mill\nis shut.", "text=The-,old,shut,-.&text=%zz%E6")
	f.Fuzz(func(t *testing.T, text, directive string) {
		v := viewOf(strings.ToValidUTF8(text, ""))
		c := NewCiter(v, "")
		if pos, ok := c.Find(directive); ok && pos.Offset > len(v.Text) {
			t.Errorf("%v is past the text", pos)
		}
		for _, s := range Passages(v, v.Span(0)) {
			if link, ok := strings.CutPrefix(c.Cite(v, s).URL, "#:~:"); ok && len(parseDirectives(link)) != 1 {
				t.Errorf("malformed link %s", link)
			}
		}
	})
}

func BenchmarkCite(b *testing.B) {
	const line = "The committee met on day %d, and agreed to publish the figure in full before the vote."
	for _, c := range []struct {
		name                 string
		blocks, cited, kinds int
	}{{"first8", 200, 8, 200}, {"all2000", 2000, 2000, 2000}, {"all20000", 20000, 20000, 20000}, {"same20000", 20000, 20000, 1}} {
		paragraphs := make([]string, c.blocks)
		for i := range paragraphs {
			paragraphs[i] = fmt.Sprintf(line, i%c.kinds)
		}
		v := viewOf(paragraphs...)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				citer := NewCiter(v, "")
				for _, s := range Passages(v, doc.Span{End: len(v.Text)})[:c.cited] {
					citer.Cite(v, s)
				}
			}
		})
	}
}
