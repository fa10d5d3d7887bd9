package flow

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// pageNumbers match "7", "- 7 -", "vii" and "Page 7 of 30"; the end of "Report | 7" and "Report, page 7"; and the start of "7 | Report".
var pageNumbers = sync.OnceValue(func() []*regexp.Regexp {
	const page, total = `(?i:page|seite|p[aá]gina|стр\.|p\.|第) ?`, `(?: ?(?:/|of|von|de|sur|из) ?\d{1,5})? ?[页頁]?`
	return []*regexp.Regexp{
		regexp.MustCompile(`^[-–—\[ ]*(?:` + page + `)?(\d{1,5}|x{0,3}(?:ix|iv|v?i{1,3}|v|x))` + total + `[-–—\] ]*$`),
		regexp.MustCompile(`(?:[-–—|·•] ?| ` + page + `)(\d{1,5})` + total + `$`),
		regexp.MustCompile(`^(?:` + page + `)?(\d{1,5})` + total + `[|·•–—]`),
	}
})

// place is a text at one height, on any page.
type place struct {
	text string
	base int
}

func placeOf(text string, l *line) place { return place{text, int(math.Round(l.Base / 4))} }

// dropFurniture marks running heads and feet, and drops page numbers and
// repeats. Each different text stays once: a head where it first stands, a foot where it last does.
func dropFurniture(lines []*line, style typesetting) []*line {
	var margins []*line
	patterns, offsets := map[place]int{}, map[int]int{}
	for _, l := range lines {
		if !l.Margin || l.Size >= 1.3*style.size {
			continue
		}
		margins = append(margins, l)
		for _, c := range l.Cells {
			patterns[placeOf(withoutDigits(c.Text()), l)]++
			if n, _, ok := numberIn(c.Text()); ok {
				offsets[n-l.page]++
			}
		}
	}
	kept, dropped := map[place]*line{}, map[*line]bool{}
	for _, l := range margins {
		var words []string // the line without its page number
		numbered, repeated := false, true
		for _, c := range l.Cells {
			text := c.Text()
			repeated = repeated && patterns[placeOf(withoutDigits(text), l)] > 1
			n, rest, ok := numberIn(text)
			if ok && (offsets[n-l.page] > 1 || rest == "" && (n == 0 || n == l.page)) && !numbered {
				numbered, text = true, rest
			}
			words = append(words, text)
		}
		// A line of many cells is more likely a row of a table that goes on from page to page.
		if l.furniture = (numbered || repeated) && len(l.Cells) <= 3; !l.furniture {
			continue
		}
		at := placeOf(strings.TrimSpace(strings.Join(words, " ")), l)
		switch earlier := kept[at]; {
		case at.text == "", earlier != nil && !l.Foot:
			dropped[l] = true
		default:
			kept[at], dropped[earlier] = l, true
		}
	}
	return slices.DeleteFunc(lines, func(l *line) bool { return dropped[l] })
}

// numberIn finds what has the form of a page number in a text, and returns its value, or 0 for a Roman one, and the rest.
func numberIn(text string) (n int, rest string, ok bool) {
	for _, pattern := range pageNumbers() {
		if m := pattern.FindStringSubmatchIndex(text); m != nil {
			n, err := strconv.Atoi(text[m[2]:m[3]])
			return n, text[:m[0]] + text[m[1]:], err != nil || n > 0
		}
	}
	return 0, text, false
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}
