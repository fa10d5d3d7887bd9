package css

import (
	"iter"
	"strings"
)

// Item is a rule, a statement such as an import, or a declaration.
type Item struct {
	Head       string // all before the block or semicolon
	Body       string // inside the braces
	Block      bool
	Start, End int // in the source
}

// Items yields what stands in a sheet or a block. Only where declarations are
// allowed does a semicolon end something other than an at-rule.
func Items(s string, declarations bool) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for i := SkipBlank(s, 0); i < len(s); i = SkipBlank(s, i) {
			stops := atBrace
			switch {
			case declarations && strings.HasPrefix(s[i:], "--"):
				stops = atSemicolon
			case declarations || s[i] == '@':
				stops = atSemicolon | atBrace
			case strings.HasPrefix(s[i:], "<!--"):
				i += len("<!--")
				continue
			case strings.HasPrefix(s[i:], "-->"):
				i += len("-->")
				continue
			}
			end := until(s, i, stops)
			item := Item{Head: s[i:end], Start: i, End: min(end+1, len(s))}
			if item.Block = end < len(s) && s[end] == '{'; item.Block {
				item.Body, item.End = Inside(s, end)
			}
			if !yield(item) {
				return
			}
			i = item.End
		}
	}
}

// AtRule returns the lower-case name and the prelude of an at-rule, and false for any other item.
func (it Item) AtRule() (name, prelude string, ok bool) {
	if !strings.HasPrefix(it.Head, "@") {
		return "", "", false
	}
	name, end := Name(it.Head, 1)
	return strings.ToLower(name), Uncomment(it.Head[end:]), true
}

// Declarations yields each property's name and its value as written. Names are
// in lower case, except those of custom properties.
func Declarations(s string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for item := range Items(s, true) {
			name, i := Name(item.Head, 0)
			if i = SkipBlank(item.Head, i); item.Block || i == len(item.Head) || item.Head[i] != ':' {
				continue
			}
			if !strings.HasPrefix(name, "--") {
				name = strings.ToLower(name)
			}
			if !yield(name, item.Head[i+1:]) {
				return
			}
		}
	}
}

// Value cleans a declaration's value of comments and escapes, and takes off its !important.
func Value(written string) (value string, important bool) {
	value = Unescape(Uncomment(written))
	if i := strings.LastIndexByte(value, '!'); i >= 0 && strings.EqualFold(Trim(value[i+1:]), "important") {
		return Trim(value[:i]), true
	}
	return value, false
}
