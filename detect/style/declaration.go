package style

import (
	"strings"
	"sync"

	"fetchproof/detect/style/css"
)

const maxDeclarations = 2048 // longhands in one block

const intricateValue = "a value nests too deep or is too long"

// block is the declarations of a rule or a style attribute that can bear on what is painted.
type block struct {
	declarations []declaration
	variables    *variableTable // nil if it has none
	cut          bool           // it has too many declarations, and the last are missing
	intricate    bool           // a value is past what can be evaluated
}

// declaration sets one longhand property.
type declaration struct {
	name, written string // as the page has them, perhaps of a shorthand
	value         string // in lower case
	property      property
	important     bool
	pending       bool // it has var(), attr() or if(), so that its value is not known yet
}

// syntax is how a property's name maps to longhands.
type syntax struct {
	longhands []property
	// split returns a value for each longhand, or nil if the shorthand is invalid. Without it, each gets the whole value.
	split func(value string) []string
}

var syntaxes = sync.OnceValue(func() map[string]syntax {
	table := shorthands()
	var all []property
	for id := range propertyCount {
		all = append(all, id)
		for name := range strings.FieldsSeq(properties[id].names) {
			table[name] = syntax{longhands: []property{id}}
		}
	}
	table["all"] = syntax{all, func(string) []string { return nil }}
	return table
})

func parseBlock(body string) block {
	var b block
	list := make([]declaration, 0, 24)
	for name, written := range css.Declarations(body) {
		if b.cut = len(list) > maxDeclarations; b.cut {
			break
		} else if !strings.HasPrefix(name, "--") {
			before := len(list)
			list = appendDeclaration(list, name, written)
			b.intricate = b.intricate || (len(list) > before || syntaxes()[name].split != nil) && css.Intricate(written)
		} else if b.variables == nil {
			b.variables = &variableTable{body: body}
		}
	}
	b.declarations = append(b.declarations, list...)
	return b
}

// admit charges a page for a block that it uses.
func (p *Page) admit(b *block) {
	if p.spend(8 * len(b.declarations)); b.cut {
		p.limit("a rule has too many declarations")
	}
	if b.intricate {
		p.limit(intricateValue)
	}
}

func appendDeclaration(list []declaration, name, written string) []declaration {
	s, ok := syntaxes()[name]
	if !ok {
		return list
	}
	if s.longhands[0] >= pBorderTop && s.longhands[0] <= pBorderBottom && thickBorder(css.Trim(written)) == nil {
		return list
	}
	d := declaration{name: name}
	d.written, d.important = css.Value(written)
	d.value = strings.ToLower(d.written)
	d.pending = strings.Contains(d.value, "var(") || strings.Contains(d.value, "if(") || name != "content" && strings.Contains(d.value, "attr(")
	var values []string
	if !d.pending {
		if values, ok = s.expand(d.value); !ok {
			return list
		}
	}
	for i, id := range s.longhands {
		if d.property = id; values != nil {
			d.value = values[i]
		}
		list = append(list, d)
	}
	return list
}

// expand returns the value of each longhand, or nil if each has the whole value.
func (s syntax) expand(value string) (values []string, ok bool) {
	if value == "" || s.split == nil || isWideKeyword(value) {
		return nil, value != ""
	}
	values = s.split(value)
	return values, values != nil
}

func isWideKeyword(value string) bool {
	return value == "inherit" || value == "initial" || value == "unset" || value == "revert" || value == "revert-layer"
}
