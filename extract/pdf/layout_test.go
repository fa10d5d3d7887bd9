package pdf

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fetchproof/internal/doc"
	_ "fetchproof/internal/seeded"
)

var (
	left  = []string{"The survey team walked along the", "eastern bank and took readings at", "twelve points, of which three lay in"}
	right = []string{"the reed beds below the old sluice", "gate, where otters were seen twice", "at dawn by the younger members."}
	whole = strings.Join(slices.Concat(left, right), " ")
)

func across(xs []float64, rows ...[]string) (content string) {
	for i, row := range rows {
		for j, cell := range row {
			content += text(xs[j], 600-14*float64(i), cell)
		}
	}
	return content
}

func raise(before, up, after string) string {
	return fmt.Sprintf("BT /F 12 Tf 72 500 Td (%s) Tj /F 8 Tf 5 Ts (%s) Tj /F 12 Tf 0 Ts (%s) Tj ET", before, up, after)
}

func numbered(lines ...string) (content string) {
	for i, line := range lines {
		content += show("/F 8 Tf", 40, 600-14*float64(i), fmt.Sprint(11+i)) + text(72, 600-14*float64(i), line)
	}
	return content
}

func TestText(t *testing.T) {
	const long = "the team walked the eastern bank and took readings at twelve points"
	head := func(page int) string {
		return show("/F 9 Tf", 72, 760, "River Survey") + show("/F 9 Tf", 300, 40, fmt.Sprint(page))
	}
	foot := func(page int) string { return text(72, 40, fmt.Sprintf("River Survey | Page %d of 2", page)) }
	for name, c := range map[string]struct {
		file file
		want string
	}{
		"paragraphs by space":  {pages(text(72, 600, left...) + text(72, 540, "A second one.")), strings.Join(left, " ") + "\n\nA second one."},
		"paragraphs by indent": {pages(text(72, 600, "One goes on to the edge and", "ends at the edge of its text.") + text(90, 572, "Two starts here.")), "One goes on to the edge and ends at the edge of its text.\n\nTwo starts here."},
		"painted upwards":      {pages(text(72, 300, "Third.") + text(72, 400, "Second.") + text(72, 500, "First.")), "First.\n\nSecond.\n\nThird."},
		"painted font by font": {pages(text(72, 500, "One") + text(72, 400, "End.") + show("/B 12 Tf", 98, 500, "two.")), "One two.\n\nEnd."},
		"spaced-out letters":   {pages(show("2 Tc", 72, 500, "Annual report")), "Annual report"},

		"two columns":           {pages(text(72, 600, left...) + text(320, 600, right...)), whole},
		"right column first":    {pages(text(320, 600, right...) + text(72, 600, left...)), whole},
		"columns line by line":  {pages(across([]float64{72, 320}, []string{left[0], right[0]}, []string{left[1], right[1]}, []string{left[2], right[2]})), whole},
		"three columns":         {pages(across([]float64{10, 210, 410}, []string{left[0], left[2], right[1]}, []string{left[1], right[0], right[2]})), whole},
		"columns under a title": {pages(text(72, 600, left...) + text(320, 600, right...) + show("/F 20 Tf", 200, 640, "The River Survey")), "The River Survey\n\n" + whole},
		"table":                 {pages(across([]float64{72, 200, 300}, []string{"Site", "Otters", "Herons"}, []string{"Mill", "", "4"}, []string{"Weir", "2", "1"})), "Site\tOtters\tHerons\nMill\t\t4\nWeir\t2\t1"},
		"table with long cells": {pages(across([]float64{72, 200, 300}, []string{"Site", "Note", "Count"}) + text(72, 580, "Mill") + text(200, 580, "wet all", "year") + text(300, 580, "4") +
			text(72, 546, "Old", "weir") + text(200, 546, "dry") + text(300, 546, "2")), "Site\tNote\tCount\nMill\twet all year\t4\nOld weir\tdry\t2"},
		"code":         {pages(text(72, 600, "Run this on the readings of the day:") + show("/M 10 Tf", 72, 570, "if wet:") + show("/M 10 Tf", 96, 558, "stop")), "Run this on the readings of the day:\n\nif wet:\n    stop"},
		"list":         {pages(text(72, 600, `\225 otters`, `\225 herons`)), "otters\nherons"},
		"line numbers": {pages(numbered(slices.Repeat([]string{long}, 9)...)), strings.Repeat(long+" ", 8) + long},

		"over a page end":      {pages(head(1)+text(72, 120, left...), head(2)+text(72, 700, right...)), "River Survey\n\n" + whole},
		"past a numbered foot": {pages(text(72, 120, left...)+foot(1), text(72, 700, right...)+foot(2)), whole + "\n\nRiver Survey | Page 2 of 2"},
		"past a footnote":      {pages(text(72, 200, left...)+show("/F 8 Tf", 72, 120, "1 In May."), text(72, 700, right...)), whole + "\n\n1 In May."},
		"like lines all stay":  {pages(text(72, 700, "Finding 1")+text(72, 600, "Wet."), text(72, 700, "Finding 2")+text(72, 600, "Wet.")), "Finding 1\n\nWet.\n\nFinding 2\n\nWet."},

		"divided word":          {pages(text(72, 600, "They took inter-", "national readings.")), "They took international readings."},
		"divided over a page":   {pages(text(72, 100, "On that day they took inter-"), text(72, 700, "national readings.")), "On that day they took international readings."},
		"listed compound":       {pages(text(72, 600, "It is a well-", "known place.")), "It is a well-known place."},
		"compound by the file":  {pages(text(72, 600, "One sluice-gate and one more sluice-", "gate.")), "One sluice-gate and one more sluice-gate."},
		"compound with a name":  {pages(text(72, 600, "It is an Anglo-", "Saxon weir.")), "It is an Anglo-Saxon weir."},
		"compound of many":      {pages(text(72, 600, "A state-of-the-", "art weir.")), "A state-of-the-art weir."},
		"range of numbers":      {pages(text(72, 600, "We counted 10-", "12 otters.")), "We counted 10-12 otters."},
		"suspended hyphen":      {pages(text(72, 600, "In the pre-", "and post-war years.")), "In the pre- and post-war years."},
		"dash":                  {pages(text(72, 600, "It rained -", "a lot.")), "It rained - a lot."},
		"URL over a line end":   {pages(text(72, 600, "See https://www.", "example.com/a for more.")), "See https://www.example.com/a for more."},
		"exponent":              {pages(raise("About 10", "6", " cells")), "About 10^6 cells"},
		"negative exponent":     {pages(raise("3 m s", "-1", " at most")), "3 m s^-1 at most"},
		"exponent of two terms": {pages(raise("It is 2", "n+1", " long")), "It is 2^(n+1) long"},
		"ordinal":               {pages(raise("The 4", "th", " day")), "The 4th day"},
		"footnote mark":         {pages(raise("It rose.", "12", " Then it fell.")), "It rose. Then it fell."},
		"chemical formula":      {pages("BT /F 12 Tf 72 500 Td (CO) Tj /F 8 Tf -3 Ts (2) Tj /F 12 Tf 0 Ts ( rose) Tj ET"), "CO2 rose"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := pageText(c.file.read(t)); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestNoLayoutLosesOrRepeatsAWord(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var f file
		var words []string
		taken := map[[3]int]bool{}
		for range rapid.IntRange(1, 3).Draw(rt, "pages") {
			content := ""
			for range rapid.IntRange(1, 40).Draw(rt, "texts") {
				word := fmt.Sprintf("w%c%cq", 'a'+len(words)/26, 'a'+len(words)%26)
				line := rapid.SampledFrom([]string{"", `\225 `, "1. ", "12 ", "The "}).Draw(rt, "start") + word +
					rapid.SampledFrom([]string{"", ".", "-", " 7", " and so on for a long while", " . . . . . . 3"}).Draw(rt, "end")
				font := rapid.SampledFrom([]string{"", "", "", "/F 8 Tf", "/F 18 Tf", "/B 12 Tf", "/M 10 Tf", "/F 8 Tf 4 Ts"}).Draw(rt, "font")
				x, y := 20+50*rapid.IntRange(0, 6).Draw(rt, "x"), 770-14*rapid.SampledFrom([]int{0, 3, 4, 5, 6, 7, 8, 10, 11, 12, 50, 53}).Draw(rt, "y")
				if cell := [3]int{len(f.pages), x, y}; !taken[cell] { // pdfium merges like letters in one place
					taken[cell], words = true, append(words, word)
					content += show(font, float64(x), float64(y), line)
				}
			}
			f.pages = append(f.pages, content)
		}
		d := f.read(t)
		all := pageText(d)
		for _, b := range d.Blocks {
			if !covered(b) {
				rt.Fatalf("%+v", b)
			}
		}
		for _, word := range words {
			if n := strings.Count(all, word); n != 1 {
				rt.Fatalf("%s stands %d times in %q", word, n, all)
			}
		}
	})
}

func TestEveryWordKnowsItsPage(t *testing.T) {
	d := pages(text(72, 120, left...), text(72, 700, right...), "", text(72, 700, "The end.")).read(t)
	if len(d.Blocks) != 2 || d.Mode != doc.Unpicked {
		t.Fatalf("%+v", d)
	}
	first, last := d.Blocks[0], d.Blocks[1]
	turn := strings.Index(first.Text, right[0])
	if got := []int32{first.PageAt(turn - 1), first.PageAt(turn), last.PageAt(0)}; !slices.Equal(got, []int32{1, 2, 4}) {
		t.Errorf("pages %v", got)
	}
	if !slices.Equal(first.IDs, []string{"page=1", "page=2"}) || !slices.Equal(last.IDs, []string{"page=3", "page=4"}) {
		t.Errorf("IDs %q and %q", first.IDs, last.IDs)
	}
}

func TestHeadingsAndMetadata(t *testing.T) {
	f := pages(show("/F 24 Tf", 72, 700, "River Survey") + show("/F 16 Tf", 72, 650, "Method") + text(72, 620, left...) +
		show("/B 12 Tf", 72, 550, "Otters") + text(72, 530, "Two were seen."))
	f.info = "/Title(Microsoft Word - draft.docx)/Author(River Trust)/CreationDate(D:20240305101500+01'00')"
	d := f.read(t)
	var levels []uint8
	for _, b := range d.Blocks {
		levels = append(levels, b.Level)
	}
	if !slices.Equal(levels, []uint8{1, 2, 0, 3, 0}) {
		t.Errorf("levels %v", levels)
	}
	if m := d.Meta; m.Title != "River Survey" || m.Byline != "River Trust" || m.Language != "en-GB" || !m.Published.Equal(time.Date(2024, 3, 5, 9, 15, 0, 0, time.UTC)) {
		t.Errorf("%+v", m)
	}
	f.info = "/Title<FEFF00C9007400E9>"
	if got := f.read(t).Meta.Title; got != "Été" {
		t.Errorf("title %q", got)
	}
}

func TestDate(t *testing.T) {
	for in, want := range map[string]string{
		"D:2024": "2024-01-01T00:00:00Z", "D:20240305": "2024-03-05T00:00:00Z", "D:20240305101500Z00'00'": "2024-03-05T10:15:00Z",
		"20240305101500-05": "2024-03-05T10:15:00-05:00", "D:20241305": "0001-01-01T00:00:00Z", "Tuesday": "0001-01-01T00:00:00Z",
	} {
		if got := date(in).Format(time.RFC3339); got != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
}

func TestWhatAnnotationsPaintIsText(t *testing.T) {
	for flags, want := range map[int]string{4: body + "\n\n" + secret, 2: body} {
		f := beside("")
		f.form, f.page = with(""), fmt.Sprintf("/Annots[<</Subtype/FreeText/F %d/Rect[0 0 612 792]/AP<</N 8 0 R>>>>]", flags)
		if got := pageText(f.read(t)); got != want {
			t.Errorf("flags %d: %q", flags, got)
		}
	}
}

func TestLinksLeadFromTheirWords(t *testing.T) {
	f := pages(text(72, 500, "See the map for more."))
	f.page = "/Annots[<</Subtype/Link/Rect[95 495 143 512]/A<</S/URI/URI(https://example.com/map)>>>>]"
	d := f.read(t)
	b := d.Blocks[0]
	i := slices.IndexFunc(b.Runs, func(r doc.Run) bool { return r.Link != 0 })
	if i < 0 || b.Text[b.Runs[i].Start:b.Runs[i].End] != "the map" || d.Links[b.Runs[i].Link-1].Href != "https://example.com/map" {
		t.Errorf("%+v %+v", b, d.Links)
	}
}
