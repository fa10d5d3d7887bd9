package flow

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"fetchproof/extract/pdf/sheet"
)

// pageNumber matches "7", "- 7 -", "vii", "Page 7 of 30" and "7/30".
var pageNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-–—\[ ]*(?i:page|seite|p[aá]gina|стр\.|p\.|第)? ?(\d{1,5}|x{0,3}(?:ix|iv|v?i{1,3}|v|x))` +
		`(?: ?(?:/|of|von|de|sur|из) ?\d{1,5})? ?[页頁]?[-–—\] ]*$`)
})

// place is a text at one height, on any page.
type place struct {
	text string
	base int
}

func placeOf(text string, l *line) place { return place{text, int(math.Round(l.Base / 4))} }

// dropFurniture marks running heads and feet. Of those, it drops page numbers
// and exact repeats; so each different text stays, where it first stands.
func dropFurniture(lines []*line, style typesetting) []*line {
	candidate := func(l *line) bool { return l.Margin && l.Size < 1.3*style.size }
	patterns, offsets := map[place]int{}, map[int]int{}
	for _, l := range lines {
		if !candidate(l) {
			continue
		}
		for _, c := range l.Cells {
			patterns[placeOf(withoutDigits(c.Text()), l)]++
			if n, ok := numberOf(c.Text()); ok {
				offsets[n-l.page]++
			}
		}
	}
	seen := map[place]bool{}
	return slices.DeleteFunc(lines, func(l *line) bool {
		if !candidate(l) {
			return false
		}
		numbered := func(c sheet.Cell) bool {
			n, ok := numberOf(c.Text())
			return ok && (n == 0 || n == l.page || offsets[n-l.page] > 1)
		}
		l.furniture = slices.ContainsFunc(l.Cells, numbered) || !slices.ContainsFunc(l.Cells, func(c sheet.Cell) bool {
			return patterns[placeOf(withoutDigits(c.Text()), l)] < 2
		})
		if !l.furniture || len(l.Cells) > 3 {
			return false
		}
		// A line goes or stays whole, lest a row of figures lose those that it shares with the page before.
		l.Cells = slices.DeleteFunc(l.Cells, numbered)
		l.describe()
		at := placeOf(l.text, l)
		repeat := seen[at]
		seen[at] = true
		return repeat || len(l.Cells) == 0
	})
}

// numberOf returns the number in a text that has the form of a page number, or 0 for a Roman one.
func numberOf(text string) (int, bool) {
	m := pageNumber().FindStringSubmatch(text)
	if m == nil {
		return 0, false
	}
	n, err := strconv.Atoi(m[1])
	return n, err != nil || n > 0
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}
