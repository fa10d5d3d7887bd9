package pdf

import (
	"path"
	"slices"
	"strings"
	"time"

	"fetchproof/internal/doc"
)

// meta prefers what the file declares, unless its title is only what some program put there.
func (o opened) meta(blocks []doc.Block) doc.Meta {
	m := doc.Meta{Title: doc.OneLine(o.Title), Byline: doc.OneLine(o.Author), Excerpt: doc.OneLine(o.Subject), Language: doc.OneLine(o.Language), Published: date(o.Created)}
	if placeholder(m.Title) {
		m.Title = ""
		var level uint8
		for _, b := range blocks[:min(len(blocks), 6)] {
			if b.Page > 1 {
				break
			}
			if b.Kind == doc.Heading && (level == 0 || b.Level < level) {
				m.Title, level = b.Text, b.Level
			}
		}
	}
	return m
}

func placeholder(title string) bool {
	title = strings.ToLower(title)
	return slices.Contains([]string{"", "untitled", "untitled document", "title", "document", "powerpoint presentation", "slide 1"}, title) ||
		strings.HasPrefix(title, "microsoft word - ") ||
		slices.Contains([]string{".pdf", ".doc", ".docx", ".dvi", ".tex", ".ps", ".odt", ".rtf", ".indd", ".qxd", ".ppt", ".pptx"}, path.Ext(title))
}

// date reads "D:YYYYMMDDHHmmSS+HH'mm'", which may stop after any field. It returns the zero time for anything else.
func date(s string) time.Time {
	s = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(s), "D:"), "'", "")
	s, _, _ = strings.Cut(s, "Z")
	const layout = "20060102150405-0700"
	if len(s) < len("2006") || len(s) > len(layout) {
		return time.Time{}
	}
	t, _ := time.Parse(layout[:len(s)], s)
	return t
}
