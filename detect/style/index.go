package style

import (
	"context"
	"maps"
	"slices"

	"fetchproof/detect/style/css"
	"fetchproof/detect/style/selector"
	"fetchproof/internal/doc"
)

// entry is one selector of a rule, with its place in this page's cascade.
type entry struct {
	selector   *selector.Selector
	rule       *compiledRule
	containers []string
	scope      *selector.Element
	layer      *layer
	order      uint32
	bucket     *name // that it is filed under
}

// name is a tag, attribute, class or id that the page has.
type name struct {
	count int
	reach int // how many elements stand inside those that have it
	// entries may match an element that has the name.
	entries []*entry
	// gated entries need an ancestor with the name. They stand in their buckets only while the walk is inside one.
	gated  []*entry
	inside int
	// stateful entries may match an element that has the name, once a reader or script acts.
	stateful []*entry
}

// index files the rules that can match a page under the rarest name that each needs.
type index struct {
	gathered   [selector.ID + 1]bool // the kinds of name that have been counted
	universal  name
	scoped     map[*selector.Element]*name // gates the rules of each shadow tree
	layers     layer
	keyframes  map[string]string
	registered map[string]registration
	rules      uint32 // filed so far
	uses       int    // of sheets
	needs      []selector.Need
}

// indexRules files every sheet's rules, in the order of the cascade.
func (p *Page) indexRules(ctx context.Context, l *library) {
	p.index = index{scoped: map[*selector.Element]*name{}, keyframes: map[string]string{}, registered: map[string]registration{}}
	for _, s := range l.sources {
		if s.link != "" {
			s.sheet = l.loaded[s.link]
		}
		if s.sheet != nil && ctx.Err() == nil {
			if !p.gathered[selector.Class] {
				p.gatherClasses()
			}
			p.indexSheet(l, s.sheet, s.scope, &p.layers, nil)
		}
	}
	p.layers.number(1)
}

func (p *Page) indexSheet(l *library, s *Sheet, scope *selector.Element, in *layer, importers []*Sheet) {
	if slices.Contains(importers, s) {
		return
	}
	if len(importers) > maxImportDepth {
		p.limit("imports nest too deep")
		return
	}
	if !p.spend(s.bytes/32 + len(s.rules) + 32*(1+len(s.layers)+len(s.imports))) {
		return
	}
	if s.cut {
		p.limit("a stylesheet has too many rules or layers, or nests too deep")
	}
	p.uses++
	use, declared := p.uses, 0
	declareUpTo := func(n int) {
		for ; declared < n; declared++ {
			in.declare(s.layers[declared], use)
		}
	}
	for _, imported := range s.imports {
		declareUpTo(imported.layersBefore)
		if sheet := l.sheet(s.at, imported.ref); sheet != nil {
			p.indexSheet(l, sheet, scope, in.declare(imported.layer, use), append(importers, s))
		}
	}
	declareUpTo(len(s.layers))
	maps.Copy(p.keyframes, s.keyframes)
	maps.Copy(p.registered, s.registered)
	has := func(k selector.Key) bool { return p.lookUp(k) != nil }
	for i := range s.rules {
		if r := &s.rules[i]; !p.spend(r.within.weight / 8) {
			return
		} else if r.plausible(has) {
			p.indexRule(r, scope, in.declare(r.within.layer, use))
		}
	}
}

func (p *Page) indexRule(r *rule, scope *selector.Element, in *layer) {
	if !p.spend(6*len(r.selectors) + len(r.body)/8) { // in step with the memory that compiling takes
		return
	}
	compiled := r.compile()
	if p.admit(&compiled.block); compiled.tooComplex {
		p.limit("a selector is too complex")
	}
	p.rules++
	for _, s := range compiled.list {
		if s.Part == selector.OtherPart || !p.spend(16) {
			continue
		}
		e := entry{selector: s, rule: compiled, containers: r.within.containers, scope: scope, layer: in, order: p.rules}
		p.needs = s.Needs(p.needs[:0])
		at, possible := p.placeFor(p.needs)
		choices, shared := s.Choices(), len(p.needs)
		if possible && (at.bucket != &p.universal || choices == nil) {
			p.file(e, at)
		} else if possible { // each choice has a rarer name than the selector as a whole
			for _, choice := range choices {
				p.needs = choice.Needs(p.needs[:shared])
				if at, possible = p.placeFor(p.needs); possible && p.spend(16) {
					p.file(e, at)
				}
			}
		}
	}
}

func (p *Page) file(template entry, at place) {
	e := p.entryStore.copy(template)
	e.bucket = at.bucket
	if e.selector.Stateful && e.selector.Part == selector.Whole && slices.ContainsFunc(e.rule.declarations, declaration.canReveal) {
		at.lasting.stateful = append(at.lasting.stateful, e)
	}
	if e.scope != nil {
		if at.gate = p.scoped[e.scope]; at.gate == nil {
			at.gate = new(name)
			p.scoped[e.scope] = at.gate
		}
	}
	switch {
	case at.later || e.selector.Dormant:
	case at.gate != nil:
		at.gate.gated = append(at.gate.gated, e)
	default:
		at.bucket.entries = append(at.bucket.entries, e)
	}
}

// place is where a selector is filed.
type place struct {
	bucket  *name // the rarest name of its subject
	lasting *name // the rarest that no script toggles
	gate    *name // the narrowest name of an ancestor, if that is rarer still
	later   bool  // it needs a name that the page lacks until a script adds it
}

// placeFor returns false if the page lacks something that a selector needs.
func (p *Page) placeFor(needs []selector.Need) (place, bool) {
	at := place{bucket: &p.universal, lasting: &p.universal}
	rarer := func(n, than *name) *name {
		if than == &p.universal || n.count < than.count {
			return n
		}
		return than
	}
	p.budget.Budget -= len(needs)
	for _, need := range needs {
		switch n := p.lookUp(need.Key); {
		case n == nil && !need.Scripted:
			return at, false
		case n == nil:
			at.later = true
		case need.Place == selector.OnSubject:
			if at.bucket = rarer(n, at.bucket); !need.Scripted {
				at.lasting = rarer(n, at.lasting)
			}
		case need.Place == selector.OnAncestor && (at.gate == nil || n.reach < at.gate.reach):
			at.gate = n
		}
	}
	if at.gate != nil && at.bucket != &p.universal && at.gate.count > at.bucket.count {
		at.gate = nil
	}
	return at, true
}

// lookUp returns nil for a name that the page lacks.
func (p *Page) lookUp(k selector.Key) *name {
	if !p.gathered[k.Kind] {
		p.gatherNames(k.Kind)
	}
	return p.names[k.Kind][k.Name]
}

// gatherNames counts the page's names of one kind, when a rule first asks for one.
func (p *Page) gatherNames(kind selector.KeyKind) {
	names := p.names[kind]
	p.gathered[kind] = true
	for _, b := range p.Boxes {
		for key := range b.keys(kind) {
			p.addName(b, names, key).countIn(b)
		}
	}
}

func (p *Page) addName(b *Box, names map[string]*name, key string) *name {
	n := names[key]
	if n == nil {
		n = p.nameStore.next()
		names[key] = n
	}
	b.names = p.linkStore.copy(nameLink{n, b.names})
	return n
}

func (n *name) countIn(b *Box) { n.count, n.reach = n.count+1, n.reach+int(b.end-b.Serial) }

// gatherClasses comes before any other names are gathered, so that elements with the same class attribute can share its list.
func (p *Page) gatherClasses() {
	p.gathered[selector.Class] = true
	classes := make([]string, 0, 32)
	for _, b := range p.Boxes {
		list := doc.AttrValue(b.Node, "class")
		if list == "" {
			continue
		}
		if first := p.classLists[list]; first != nil {
			b.Classes, b.names = first.Classes, first.names
		} else {
			classes = classes[:0]
			for from, i := 0, 0; i <= len(list); i++ {
				if i == len(list) || css.IsSpace(list[i]) {
					if i > from {
						classes = append(classes, list[from:i])
						p.addName(b, p.names[selector.Class], list[from:i])
					}
					from = i + 1
				}
			}
			b.Classes, p.classLists[list] = p.classStore.take(len(classes)), b
			copy(b.Classes, classes)
		}
		for link := b.names; link != nil; link = link.next {
			link.name.countIn(b)
		}
	}
}

// nameLink is a list of the names that an element has.
type nameLink struct {
	name *name
	next *nameLink
}

// enter opens a gate when the walk goes into the outermost element with its name.
func (p *Page) enter(gate *name) {
	if gate.inside++; gate.inside == 1 && len(gate.gated) > 0 && p.spend(len(gate.gated)) {
		for _, e := range gate.gated {
			e.bucket.entries = append(e.bucket.entries, e)
		}
	}
}

// leave takes out what enter put in. Gates nest, so those entries are the last in their buckets.
func (p *Page) leave(gate *name) {
	if gate.inside--; gate.inside == 0 && len(gate.gated) > 0 && p.budget.Budget > 0 {
		for _, e := range gate.gated {
			e.bucket.entries = e.bucket.entries[:len(e.bucket.entries)-1]
		}
	}
}
