package extract

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html/atom"

	"fetchproof/internal/doc"
)

// maxDateLine is the most bytes of a line that is searched for a date.
const maxDateLine = 140

// published returns when the page was first published, in UTC, or the zero time.
func (c *clues) published() time.Time {
	published := func(t thing) string { return cmp.Or(t.published, t.created) }
	if when := parseDate(c.data.first(isWork, published)); !when.IsZero() {
		return when
	}
	for _, tag := range [...]string{"article:published_time", "og:article:published_time", "og:published_time", "article:published", "datepublished",
		"citation_publication_date", "citation_date", "citation_online_date", "dc.date.issued", "dcterms.issued", "parsely-pub-date", "sailthru.date",
		"pubdate", "publishdate", "publish_date", "publish-date", "published_time", "publication_date", "dcterms.created", "dcterms.date", "dc.date", "date"} {
		if when := parseDate(c.tags[tag]); !when.IsZero() {
			return when
		}
	}
	if when := parseDate(c.data.first(isPage, published)); !when.IsZero() {
		return when
	}
	if when := c.markedDate(); !when.IsZero() {
		return when
	}
	return c.writtenDate()
}

// markedDate returns the first date near the title that is marked as one, unless as that of a change.
func (c *clues) markedDate() time.Time {
	for n := range c.nearElements() {
		property := doc.AttrValue(n, "itemprop")
		if n.DataAtom != atom.Time && property != "datePublished" && (n.DataAtom != atom.Abbr || !hasWord(classOf(n), "published")) {
			continue
		}
		text, _ := shownText(n, c.marks, maxDateLine)
		class := classOf(n)
		if !strings.Contains(class, "published") && property != "datePublished" {
			line, _ := shownText(n.Parent, c.marks, maxDateLine)
			before, _, _ := strings.Cut(line, text)
			if saysChanged(property + " " + class + " " + before + text) {
				continue
			}
		}
		for _, value := range [...]string{doc.AttrValue(n, "datetime"), doc.AttrValue(n, "content"), doc.AttrValue(n, "title"), text} {
			if when := parseDate(value); !when.IsZero() {
				return when
			}
		}
	}
	return time.Time{}
}

func saysChanged(text string) bool {
	return containsAny(strings.ToLower(text), "update", "modif", "edited", "reviewed", "revised", "aktualisiert", "mis à jour", "actualizado", "atualizado", "обновл", "更新")
}

// writtenDate returns the date of a short line near the title that holds little else, or says that it is of publication.
func (c *clues) writtenDate() time.Time {
	label := ""
	for b := range c.nearBlocks() {
		if len(b.Text) > maxDateLine || b.Kind == doc.Row || b.Kind == doc.Code {
			continue
		}
		if at := findDate(b.Text); at != nil && !saysChanged(label+b.Text[:at.start]) {
			before := strings.ToLower(b.Text[:at.start])
			_, credited := cutCredit(before)
			if at.start < 3 && len(b.Text)-at.end < 50 || credited || containsAny(before, "»", "publi", "posted", "started", "date", "|", "•", "·", "veröffentlicht", "опубл", "发布", "公開") ||
				len(strings.Fields(before)) <= 3 && at.end+2 > len(b.Text) && !containsAny(before, "until", "end", "from", "valid", "due", "deadline") {
				return at.date
			}
		}
		if label = ""; len(b.Text) < maxMarker {
			label = b.Text
		}
	}
	return time.Time{}
}

// parseDate reads a timestamp, or failing that the first date in a text. Without a zone, the time is taken as UTC.
func parseDate(text string) time.Time {
	if text = strings.TrimSpace(text); text == "" || len(text) > maxDateLine {
		return time.Time{}
	}
	stamp := text
	if len(text) > 10 && text[4] == '-' && text[10] == ' ' {
		stamp = text[:10] + "T" + strings.ReplaceAll(strings.TrimSuffix(text[11:], " UTC"), " ", "")
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
		time.DateOnly, time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "20060102"} {
		if when, err := time.Parse(layout, stamp); err == nil && plausible(when.Year()) {
			return when.UTC()
		}
	}
	if at := findDate(text); at != nil {
		return at.date
	}
	return time.Time{}
}

// plausible leaves out the years of unset timestamps.
func plausible(year int) bool { return year > 1600 && year < 2200 && year != 1970 && year != 1969 }

// dateInText is a date, and where it stands.
type dateInText struct {
	date       time.Time
	start, end int
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?` + // 2026-07-30
		`|\b(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(\pL{3,10})\.?,?[ -](?:de )?(\d{4})` + // 30 July 2026
		`|(\pL{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})` + // July 30, 2026
		`|\b(\d\d?)([./])(\d\d?)[./](\d{4})`) // 30.07.2026
})

// findDate returns the first date in a text, or nil. One that could be read in two ways, such as 03/04/2026, is none.
func findDate(text string) *dateInText {
	if !hasYearAndDay(text) {
		return nil
	}
	at := datePattern().FindStringSubmatchIndex(text)
	if at == nil {
		return nil
	}
	part := func(i int) string { return text[at[2*i]:at[2*i+1]] }
	value := func(i int) int { n, _ := strconv.Atoi(part(i)); return n }
	var year, month, day int
	switch {
	case at[2*1] >= 0:
		year, month, day = value(1), value(2), value(3)
	case at[2*4] >= 0:
		year, month, day = value(6), monthNumber(part(5)), value(4)
	case at[2*7] >= 0:
		year, month, day = value(9), monthNumber(part(7)), value(8)
	case part(11) == "." || value(10) > 12 || value(10) == value(12):
		year, month, day = value(13), value(12), value(10)
	case value(12) > 12:
		year, month, day = value(13), value(10), value(12)
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if !plausible(year) || int(date.Month()) != month || date.Day() != day {
		return nil
	}
	return &dateInText{date, at[0], at[1]}
}

// hasYearAndDay reports whether a text has a number of four digits and one of one or two. It spares most texts the pattern.
func hasYearAndDay(text string) bool {
	year, day, digits := false, false, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && isDigit(text[i]) {
			digits++
		} else if digits > 0 {
			year, day, digits = year || digits == 4, day || digits <= 2, 0
		}
	}
	return year && day
}

// monthNumber returns the number of a month's name, or 0.
func monthNumber(name string) int {
	name = strings.ToLower(name)
	for i, names := range [...]string{
		"jan january januar janvier janv enero janeiro января", "feb february februar février févr febrero fevereiro февраля",
		"mar march märz mars marzo março марта", "apr april avril abril апреля", "may mai mayo maio мая",
		"jun june juni juin junio junho июня", "jul july juli juillet julio julho июля", "aug august août agosto августа",
		"sep sept september septembre septiembre setembro сентября", "oct october okt oktober octobre octubre outubro октября",
		"nov november novembre noviembre novembro ноября", "dec december dez dezember décembre déc diciembre dezembro декабря",
	} {
		if hasWord(names, name) {
			return i + 1
		}
	}
	return 0
}
