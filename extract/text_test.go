package extract

import (
	"slices"
	"strings"
	"testing"

	"fetchproof/internal/doc"
)

func TestSniff(t *testing.T) {
	for _, c := range []struct {
		header, body string
		format       doc.Format
		media        string
	}{
		{"Text/HTML; charset", "plain", doc.HTML, "text/html"},
		{"", "\ufeff\n<!DOCTYPE html><p>a", doc.HTML, "text/html"},
		{"", "<meta charset=utf-8><p>a", doc.HTML, "text/html"},
		{"nonsense", "Some words.", doc.Plain, "text/plain"},
		{"", `[{"a": 1}]`, doc.JSON, "application/json"},
		{"text/plain", "<html><p>shown as source", doc.Plain, "text/plain"},
		{"application/octet-stream", "%PDF-1.4", doc.PDF, "application/pdf"},
		{"text/html", "%PDF-1.4", doc.PDF, "application/pdf"},
		{"application/pdf", "<html><p>Sign in", doc.HTML, "text/html"},
		{"application/pdf", "junk", doc.PDF, "application/pdf"},
		{"application/xml", `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">`, doc.HTML, "application/xml"},
		{"application/atom+xml", "<feed/>", doc.XML, "application/atom+xml"},
		{"application/problem+json", "{}", doc.JSON, "application/problem+json"},
		{"text/x-markdown", "# a", doc.Markdown, "text/x-markdown"},
		{"text/csv", "a,b", doc.Plain, "text/csv"},
		{"image/svg+xml", "<svg/>", doc.Unsupported, "image/svg+xml"},
		{"", "\x00\x01\x02", doc.Unsupported, "application/octet-stream"},
	} {
		if format, media := Sniff(c.header, []byte(c.body)); format != c.format || media != c.media {
			t.Errorf("Sniff(%q, %q) = %d, %q", c.header, c.body, format, media)
		}
	}
}

func TestDecode(t *testing.T) {
	ascii := strings.Repeat(" ", 2*sniffBytes)
	for _, c := range []struct{ header, body, want string }{
		{"text/html", ascii + "caf\xe9", ascii + "café"},
		{"text/html", "<meta charset=windows-1251>\xe4\xe0", "<meta charset=windows-1251>да"},
		{"text/html; charset=iso-8859-1", "\ufeffcafé", "café"},
		{"text/html; charset=utf-8", "a\xffb", "a\ufffdb"},
		{"text/plain", ascii + "café", ascii + "café"},
		{"text/plain", "<meta charset=koi8-r>café", "<meta charset=koi8-r>café"},
		{"text/plain", "\xff\xfea\x00", "a"},
		{"text/xml", "<?xml version='1.0' encoding='ISO-8859-1'?>\xe9", "<?xml version='1.0' encoding='ISO-8859-1'?>é"},
		{xhtmlType, `<script src="a"/><br/>` + ascii + "é", `<script src="a"></script><br/>` + ascii + "é"},
	} {
		format, _ := Sniff(c.header, []byte(c.body))
		if got := Decode([]byte(c.body), c.header, format); got != c.want {
			t.Errorf("Decode(%q, %q) = %q", strings.TrimSpace(c.body), c.header, strings.TrimSpace(got))
		}
	}
}

func readText(t *testing.T, source string, format doc.Format) *doc.View {
	t.Helper()
	d, err := Text(t.Context(), source, format, pageURL)
	if err != nil {
		t.Fatal(err)
	}
	return d.View(doc.MainScope)
}

const guide = "---\nauthor: Ada\ndate: 2026-03-04\n---\n# The `pump_rate` [guide](x.md)\nIntro.\n\n```sh\n# no heading\n\nrun\n```\n\nSet *up*\n---\n\n" +
	"## Set up\n\n### Größe & more {#size}\n\n<a name=\"table\"></a>\n\n| A | B |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |"

func TestMarkdownFile(t *testing.T) {
	for _, source := range []string{guide, "\ufeff" + strings.ReplaceAll(guide, "\n", "\r\n") + "\r\n", strings.ReplaceAll(guide, "\n", "\r")} {
		v := readText(t, source, doc.Markdown)
		if v.Text != guide || whole(v) != guide {
			t.Errorf("text %q, Markdown %q", v.Text, whole(v))
		}
		var ids []string
		for _, b := range v.Doc.Blocks {
			ids = append(ids, b.IDs...)
		}
		if want := []string{"the-pump_rate-guide", "set-up", "set-up-1", "größe--more", "size", "table"}; !slices.Equal(ids, want) {
			t.Errorf("ids = %q", ids)
		}
		if meta := v.Doc.Meta; meta.Title != "The pump_rate guide" || meta.Byline != "Ada" || meta.Published.Day() != 4 {
			t.Errorf("meta = %+v", meta)
		}
	}
}

func TestWindowsOfAMarkdownFile(t *testing.T) {
	v := readText(t, guide, doc.Markdown)
	for _, c := range []struct{ from, to, want string }{
		{"Intro", "\n\nrun", "Intro.\n\n```sh\n# no heading\n```"},
		{"run", "\n\nSet", "```sh\nrun\n```"},
		{"| 3", " 4 |", "| A | B |\n|---|---|\n| 3 |"},
	} {
		if got := Markdown(v, doc.Span{Start: strings.Index(guide, c.from), End: strings.Index(guide, c.to)}); got != c.want {
			t.Errorf("from %q: got %q", c.from, got)
		}
	}
}

func TestOtherTextFiles(t *testing.T) {
	if v := readText(t, "# a comment\n  indented\n \n\n*next*\n", doc.Plain); len(v.Blocks) != 2 || v.Block(0).Level != 0 || whole(v) != "# a comment\n  indented\n\n*next*" {
		t.Errorf("plain text: %+v", v.Doc.Blocks)
	}
	if got := whole(readText(t, "{\"a\": \"```\"}\n", doc.JSON)); got != "````json\n{\"a\": \"```\"}\n````" {
		t.Errorf("JSON: %q", got)
	}
}

func TestManyParagraphsAreJoined(t *testing.T) {
	source := strings.Repeat("a\n\n", 3*maxTextBlocks) + "# last"
	v := readText(t, source, doc.Markdown)
	if v.Text != source || len(v.Blocks) > maxTextBlocks+1000 || !slices.Contains(v.Doc.Limits, limitHeadings) {
		t.Errorf("%d bytes in %d blocks, with limits %q", len(v.Text), len(v.Blocks), v.Doc.Limits)
	}
}

func FuzzText(f *testing.F) {
	f.Add(guide, 70)
	f.Fuzz(func(t *testing.T, source string, cut int) {
		source = strings.ToValidUTF8(source, "")
		v := readText(t, source, doc.Markdown)
		if unspaced(v.Text) != unspaced(strings.TrimPrefix(source, byteOrder)) {
			t.Errorf("text = %q", v.Text)
		}
		cut = v.Bytes(max(cut, 0))
		if rest := Markdown(v, doc.Span{Start: cut, End: len(v.Text)}); !strings.HasSuffix(rest, strings.TrimLeft(v.Text[cut:], "\n")) {
			t.Errorf("the window %q lacks %q", rest, v.Text[cut:])
		}
	})
}
