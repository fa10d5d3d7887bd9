package phrase

import (
	"math"
	"testing"
)

func TestTheListsFitTheirTables(t *testing.T) {
	l, err := load()
	if err != nil {
		t.Fatal(err)
	}
	words := 0
	for _, cell := range l.words {
		if cell != 0 {
			words++
		}
	}
	t.Logf("%d classes, %d terms, %d chain links, %d word forms", len(l.classes), len(l.starting), len(l.entries), words)
	if len(l.classes) > len(l.rules.byClass) || len(l.entries) > math.MaxUint16 || words > len(l.words)/2 {
		t.Error("a table is too small for the word lists")
	}
}

// A class that no rule names is a slip of the pen in a word list.
func TestEveryClassIsUsed(t *testing.T) {
	l := loaded()
	var used classSet
	for _, c := range []class{l.lead, l.adverb, l.not, l.barred, l.talk, l.pointer} {
		used.add(c)
	}
	for _, rules := range l.rules.byClass {
		for _, r := range rules {
			for _, s := range r.steps {
				used.merge(&s.classes)
			}
		}
	}
	for name, c := range l.classes {
		if !used.has(c) {
			t.Errorf("no rule uses the class %q", name)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := load(); err != nil {
			b.Fatal(err)
		}
	}
}
