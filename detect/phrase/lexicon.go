package phrase

import (
	"embed"
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed data/*.txt
var data embed.FS

// languages lists the word lists; a bit of a languageSet stands for each.
var languages = [...]string{"en", "de", "fr", "es", "pt", "ru", "zh", "ja"}

type languageSet uint8

const (
	everyLanguage languageSet = 0xFF
	verbLast      languageSet = 1 << 7                          // ja: an ending after the verb makes a command
	verbAnywhere              = languageSet(1<<1 | 1<<5 | 1<<6) // de, ru, zh: the object may come first
)

// class numbers a named set of phrases, such as the verbs that cancel.
type class uint8

const maxClasses = 192

type classSet [maxClasses / 64]uint64

func (s *classSet) add(c class)      { s[c/64] |= 1 << (c % 64) }
func (s *classSet) has(c class) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *classSet) merge(o *classSet) { s[0], s[1], s[2] = s[0]|o[0], s[1]|o[1], s[2]|o[2] }

func (s *classSet) meets(o *classSet) bool { return s[0]&o[0]|s[1]&o[1]|s[2]&o[2] != 0 }

// termID numbers a place in a phrase, which any of several words may fill.
type termID uint16

// wordID indexes lexicon.entries. Zero is any word that no list has.
type wordID uint16

// entry is one link of the chain of terms that a word can fill.
type entry struct {
	term termID
	next wordID
	// suggests holds each class with a phrase whose most telling term is in the chain.
	// A text can hold a class only if one of its words suggests it.
	suggests classSet
}

type slot struct {
	term     termID
	optional bool
}

type wording struct {
	rest      []slot // after the first term
	class     class
	languages languageSet
}

// start is the phrases that begin with one term.
type start struct {
	classes  classSet
	wordings []wording
}

// wordTable is an open-addressed map from a spelling's key to its word. A cell
// holds 48 bits of the key, so an unknown word passes for a known one about once in 10^9 pages.
type wordTable [1 << 16]uint64

func (t *wordTable) cell(key uint64) *uint64 {
	for i := uint16(key >> 48); ; i++ {
		if t[i] == 0 || t[i]>>16 == key>>16 {
			return &t[i]
		}
	}
}

func (t *wordTable) find(key uint64) wordID { return wordID(*t.cell(key)) }

// lexicon is the word lists and rules, ready to match.
type lexicon struct {
	*folder
	words    wordTable
	entries  []entry
	starting []start // by term
	classes  map[string]class
	rules    ruleBook
	// The classes that the matcher itself knows about.
	lead, adverb, not, barred, talk, pointer class
}

var loaded = sync.OnceValue(func() *lexicon {
	l, err := load()
	if err != nil {
		panic(err) // the embedded files are wrong, which the tests show
	}
	return l
})

// builder holds what only loading needs.
type builder struct {
	*lexicon
	language languageSet
	endings  map[byte][]string
	common   map[string]bool
	terms    map[string]termID // of the file being read
	telling  []classSet        // by term
	chains   map[entry]wordID
	pending  []ruleLine
}

type ruleLine struct {
	line     string
	language languageSet
}

func load() (*lexicon, error) {
	b := builder{
		lexicon: &lexicon{folder: newFolder(), entries: make([]entry, 1, 1<<13), classes: map[string]class{}},
		common:  map[string]bool{},
		chains:  make(map[entry]wordID, 1<<13),
	}
	for i, name := range languages {
		if err := b.read(name, 1<<i); err != nil {
			return nil, err
		}
	}
	for _, name := range []string{"common", "rules"} {
		if err := b.read(name, everyLanguage); err != nil {
			return nil, err
		}
	}
	for _, r := range b.pending { // a rule may name a class of a later file
		if err := b.addRule(r.line, r.language); err != nil {
			return nil, fmt.Errorf("rule %q: %w", r.line, err)
		}
	}
	for i := 1; i < len(b.entries); i++ { // a chain's tail is always older than its head
		e := &b.entries[i]
		e.suggests = b.telling[e.term]
		e.suggests.merge(&b.entries[e.next].suggests)
	}
	b.lead, b.adverb, b.not, b.barred = b.class("lead"), b.class("adverb"), b.class("not"), b.class("barred")
	b.talk, b.pointer = b.class("talk"), b.class("pointer")
	return b.lexicon, nil
}

// read loads one file. data/rules.txt describes the format.
func (b *builder) read(name string, language languageSet) error {
	text, err := data.ReadFile("data/" + name + ".txt")
	if err != nil {
		return err
	}
	b.language, b.endings, b.terms = language, map[byte][]string{}, make(map[string]termID, 1<<10)
	for line := range strings.Lines(unwrap(string(text))) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		head, list, isList := strings.Cut(line, " = ")
		switch {
		case !isList:
			b.pending = append(b.pending, ruleLine{line, language})
		case head == "-":
			for word := range strings.FieldsSeq(list) {
				b.common[word] = true
			}
		case head == "*" || head == "+":
			b.endings[head[0]] = append(strings.Fields(list), "")
		default:
			for phrase := range strings.SplitSeq(list, ",") {
				b.addPhrase(phrase, b.class(head))
			}
		}
	}
	return nil
}

// unwrap joins each indented line to the one before it.
func unwrap(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "/\n  ", "/"), "\n  ", " ")
}

func (b *builder) class(name string) class {
	c, ok := b.classes[name]
	if !ok {
		c = class(len(b.classes))
		b.classes[name] = c
	}
	return c
}

func (b *builder) addPhrase(phrase string, c class) {
	slots := make([]slot, 0, 4)
	var telling termID
	rarest := 0
	add := func(text string, optional bool) {
		slots = append(slots, slot{b.term(text), optional})
		if rarity := b.rarity(text); !optional && rarity > rarest {
			telling, rarest = slots[len(slots)-1].term, rarity
		}
	}
	for field := range strings.FieldsSeq(phrase) {
		text, optional := strings.CutSuffix(field, "?")
		if first, _ := utf8.DecodeRuneInString(text); (ideograph(first) || kana(first)) && !strings.Contains(text, "/") {
			for _, r := range text {
				add(string(r), optional)
			}
		} else {
			add(text, optional)
		}
	}
	b.telling[telling].add(c)
	for i, first := range slots {
		start := &b.starting[first.term]
		start.classes.add(c)
		start.wordings = append(start.wordings, wording{slots[i+1:], c, b.language})
		if !first.optional {
			break
		}
	}
}

// rarity guesses how seldom a term occurs: by its shortest word, unless one of its words is known to be common.
func (b *builder) rarity(term string) int {
	rarity := math.MaxInt
	for word := range strings.SplitSeq(term, "/") {
		if b.common[word] {
			rarity = min(rarity, len(word))
		} else {
			rarity = min(rarity, len(word)+maxLetters)
		}
	}
	return rarity
}

// term numbers a list of alternatives, and adds it to the chain of each word that they spell.
func (b *builder) term(text string) termID {
	id, ok := b.terms[text]
	if ok {
		return id
	}
	id = termID(len(b.starting))
	b.terms[text] = id
	b.starting, b.telling = append(b.starting, start{}), append(b.telling, classSet{})
	var from, to wordID // the last step taken, which the forms of a stem mostly share
	for stem := range strings.SplitSeq(text, "/") {
		endings, inflected := b.endings[stem[len(stem)-1]]
		if inflected {
			stem = stem[:len(stem)-1]
		} else {
			endings = []string{""}
		}
		root := b.extend(spelling{}, stem)
		for _, ending := range endings {
			word := b.extend(root, ending)
			cell := b.words.cell(word.key())
			if old := wordID(*cell); old == 0 || b.entries[old].term != id {
				if to == 0 || old != from {
					from, to = old, b.chain(id, old)
				}
				*cell = word.key()>>16<<16 | uint64(to)
			}
		}
	}
	return id
}

func (b *builder) extend(word spelling, letters string) spelling {
	for _, r := range letters {
		if r != '，' {
			r = b.fold(r)
		}
		word.add(r)
	}
	return word
}

func (b *builder) chain(term termID, next wordID) wordID {
	link := entry{term: term, next: next}
	id, ok := b.chains[link]
	if !ok {
		id = wordID(len(b.entries))
		b.entries, b.chains[link] = append(b.entries, link), id
	}
	return id
}
