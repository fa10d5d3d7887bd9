package style

import (
	"context"
	"maps"
	"slices"

	"fetchproof/detect/style/selector"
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
	names      [selector.ID + 1]map[string]*name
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
		if s.ref != "" {
			s.sheet = l.sheet(l.base, s.ref)
		}
		if s.sheet != nil && ctx.Err() == nil {
			if p.classes == nil {
				p.splitClasses()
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
		if r := &s.rules[i]; r.plausible(has) {
			p.indexRule(r, scope, in.declare(r.within.layer, use))
		}
	}
}

func (p *Page) indexRule(r *rule, scope *selector.Element, in *layer) {
	compiled := r.compile()
	if compiled.tooComplex {
		p.limit("a selector is too complex")
	}
	p.rules++
	for _, s := range compiled.list {
		if !p.spend(16) {
			return
		}
		if s.Part == selector.OtherPart {
			continue
		}
		p.needs = s.Needs(p.needs[:0])
		p.budget.Budget -= len(p.needs)
		bucket, gate, possible, now := p.placeFor(p.needs)
		if !possible {
			continue
		}
		e := &entry{selector: s, rule: compiled, containers: r.within.containers, scope: scope, layer: in, order: p.rules, bucket: bucket}
		if s.Stateful && s.Part == selector.Whole {
			bucket.stateful = append(bucket.stateful, e)
		}
		if scope != nil {
			if gate = p.scoped[scope]; gate == nil {
				gate = new(name)
				p.scoped[scope] = gate
			}
		}
		switch {
		case !now || s.Dormant:
		case gate != nil:
			gate.gated = append(gate.gated, e)
		default:
			bucket.entries = append(bucket.entries, e)
		}
	}
}

// placeFor picks a selector's bucket and its gate, if an ancestor's name is rarer than the subject's. It also
// says whether the page has all that the selector needs, now or once a script has run.
func (p *Page) placeFor(needs []selector.Need) (bucket, gate *name, possible, now bool) {
	bucket, now = &p.universal, true
	for _, need := range needs {
		switch n := p.lookUp(need.Key); {
		case n == nil && !need.Scripted:
			return nil, nil, false, false
		case n == nil:
			now = false
		case need.Place == selector.OnSubject && !need.Scripted && (bucket == &p.universal || n.count < bucket.count):
			bucket = n
		case need.Place == selector.OnAncestor && (gate == nil || n.count < gate.count):
			gate = n
		}
	}
	if gate != nil && bucket != &p.universal && gate.count > bucket.count {
		gate = nil
	}
	return bucket, gate, true, now
}

// lookUp returns nil for a name that the page lacks.
func (p *Page) lookUp(k selector.Key) *name {
	if p.names[k.Kind] == nil {
		p.gatherNames(k.Kind)
	}
	return p.names[k.Kind][k.Name]
}

// gatherNames counts the page's names of one kind, when a rule first asks for one.
func (p *Page) gatherNames(kind selector.KeyKind) {
	names := make(map[string]*name, 64)
	p.names[kind] = names
	for _, b := range p.Boxes {
		for key := range b.keys(kind) {
			n := names[key]
			if n == nil {
				n = p.nameStore.next()
				names[key] = n
			}
			if link := b.names; link == nil || link.name != n {
				n.count++
				b.names = p.linkStore.next()
				*b.names = nameLink{n, link}
			}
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
