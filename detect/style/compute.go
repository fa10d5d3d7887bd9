package style

import (
	"slices"

	"golang.org/x/net/html"

	"fetchproof/detect/style/css"
)

// Style attributes still apply once the budget of steps is spent, so they have bounds of their own.
const (
	stepsPerStyle         = 64
	maxStyles             = 100_000   // different ones on a page
	maxInlineDeclarations = 1_000_000 // counted each time that they are applied
)

// compute runs the cascade for one element.
func (p *Page) compute(s subject, parent *computed, rules []*entry) (c *computed) {
	if p.styles++; p.styles > maxStyles || p.inlineDeclarations > maxInlineDeclarations {
		p.limit("the page has too many different styles")
		return p.initial
	}
	tag := browserDefaults()[s.tag]
	if tag == nil {
		tag = p.initial.tag
	}
	p.candidates = p.candidates[:0]
	p.nominate(tag.declarations, browserTier, browserTier)
	for _, h := range p.hints {
		if p.hinted[h] == nil {
			p.hinted[h] = appendDeclaration(nil, h.name, h.value)
		}
		p.nominate(p.hinted[h], hintTier, hintTier)
	}
	var declaring []*block
	for _, e := range rules {
		if !p.spend(4 * len(e.rule.declarations)) {
			break
		}
		for i := range e.rule.declarations {
			d := &e.rule.declarations[i]
			p.candidates = append(p.candidates, winner{declaration: d, from: e, priority: e.priority(d.important)})
		}
		if e.rule.variables != nil {
			declaring = append(declaring, &e.rule.block)
		}
	}
	if s.inline != "" {
		inline := p.inlineBlock(s.inline)
		p.inlineDeclarations += len(inline.declarations)
		if p.nominate(inline.declarations, inlineTier, importantInlineTier); inline.variables != nil {
			declaring = append(declaring, inline)
		}
	}
	job := &p.job
	*job = computation{Page: p, node: s.node, parent: parent, tag: tag, svg: s.tag == inDrawing, declares: declaring != nil}
	job.variables = parent.text.variables.with(declaring)
	if c = job.run(); c.winner(pAnimationName) != nil {
		frames, restless := p.settledFrames(c)
		for _, frame := range frames {
			p.nominate(frame.declarations, animationTier, browserTier)
		}
		if len(frames) > 0 {
			c = job.run()
		}
		c.animated = restless
	}
	job.computed, job.node = nil, nil
	c.text, c.calm = p.intern(c.text, parent.text), c.isCalm()
	return c
}

// intern returns the page's one copy of some inherited values, so that more of its elements share a style.
func (p *Page) intern(t, parent *inherited) *inherited {
	if t == parent || *t == *parent {
		return parent
	}
	key := inheritedKey{t.variables, t.color, t.fontSize, t.lineHeight.of(100)}
	if known := p.interned[key]; known != nil && *known == *t {
		return known
	}
	p.interned[key] = t
	return t
}

// inheritedKey holds the inherited values that differ most often.
type inheritedKey struct {
	variables            *variableScope
	color                css.Color
	fontSize, lineHeight float32
}

// sortCandidates groups p.candidates by property, keeping their order.
func (p *Page) sortCandidates() []winner {
	var starts [propertyCount + 1]int32
	for i := range p.candidates {
		starts[p.candidates[i].property+1]++
	}
	for id := range propertyCount {
		starts[id+1] += starts[id]
	}
	p.sorted = slices.Grow(p.sorted[:0], len(p.candidates))[:len(p.candidates)]
	for _, w := range p.candidates {
		p.sorted[starts[w.property]] = w
		starts[w.property]++
	}
	return p.sorted
}

func (p *Page) inlineBlock(text string) *block {
	b := p.inlines[text]
	if b == nil {
		parsed := parseBlock(text)
		b = &parsed
		p.inlines[text] = b
		p.admit(b)
	}
	return b
}

func (p *Page) nominate(declarations []declaration, normal, important tier) {
	if p.budget.Budget -= len(declarations); p.budget.Budget <= 0 && normal == animationTier {
		return
	}
	for i := range declarations {
		w := winner{declaration: &declarations[i], priority: priority{tier: normal}}
		if w.important {
			w.priority.tier = important
		}
		p.candidates = append(p.candidates, w)
	}
}

// computation turns p.candidates into a style.
type computation struct {
	*Page
	styling
	node      *html.Node
	parent    *computed
	tag       *tagDefaults
	variables *variableScope
	svg       bool
	declares  bool // the element has custom properties of its own
}

func (j *computation) run() *computed {
	j.budget.Budget -= stepsPerStyle
	candidates := j.sortCandidates()
	c, count := j.computedStore.copy(*j.initial), 0
	for i := range candidates {
		if i == 0 || candidates[i].property != candidates[i-1].property {
			count++
		}
	}
	c.text, c.tag, c.won = j.parent.text, j.tag, j.winnerStore.take(count)[:0]
	if j.variables != c.text.variables || count > 0 && candidates[0].property.inherits() {
		c.text = j.inheritedStore.copy(*c.text)
		c.text.variables = j.variables
	}
	j.styling = styling{computed: c, font: css.Font{Em: float64(c.text.fontSize), Rem: j.rootSize}}
	for len(candidates) > 0 {
		n := 1
		for n < len(candidates) && candidates[n].property == candidates[0].property {
			n++
		}
		j.choose(candidates[:n])
		candidates = candidates[n:]
	}
	for axis, other := range []int{y, x} { // one axis cannot spill while the other is hidden or scrolls
		if w := c.winner(pOverflowX + property(other)); c.overflow[axis] == spills && c.overflow[other] != spills && w.resolved != "clip" {
			c.overflow[axis] = scrolls
		}
	}
	return c
}

// choose applies the strongest valid one of a property's declarations.
func (j *computation) choose(declarations []winner) {
	if len(declarations) > 1 {
		slices.SortStableFunc(declarations, func(a, b winner) int { return a.priority.compare(b.priority) })
	}
	ceiling := priority{tier: importantInlineTier + 1} // revert rolls back to what is below this
	for _, w := range slices.Backward(declarations) {
		if w.priority.compare(ceiling) >= 0 {
			continue
		}
		if w.resolved = w.value; w.pending {
			w.resolved = j.resolve(w.declaration, j.variables, j.declares)
		}
		switch w.resolved {
		case "revert":
			if ceiling = (priority{tier: hintTier}); w.property == pDisplay { // the hints that hide are the browser's own rules
				ceiling.tier = shadowTier
			}
			continue
		case "revert-layer":
			ceiling = priority{w.priority.tier, w.priority.rank >> layerShift << layerShift}
			continue
		}
		j.unitless = j.quirks || j.svg || w.priority.tier == hintTier
		if j.budget.Budget -= len(w.resolved)/4 + min(len(w.resolved), 1024); j.budget.Budget <= 0 && w.from != nil {
			continue
		}
		if j.apply(&w) {
			return
		}
		if w.pending { // invalid only now, so it still beats the others
			w.resolved = "unset"
			j.apply(&w)
			return
		}
	}
}

func (j *computation) apply(w *winner) bool {
	id := w.property
	switch {
	case id.inherits() && (w.resolved == "inherit" || w.resolved == "unset"):
		return true
	case w.resolved == "initial" || w.resolved == "unset":
		w.resolved = properties[id].initial
	case w.resolved == "inherit" && id == pBoxSizing: // set on every element only to pass on the root's border-box
		w.resolved = "border-box"
	case w.resolved == "inherit":
		w.resolved, j.dependence = properties[id].initial, max(j.dependence, onParent)
		if up := j.parent.winner(id); up != nil {
			w.resolved = up.resolved
		}
	}
	if !properties[id].apply(&j.styling, w.resolved) {
		return false
	}
	j.won = append(j.won, *w)
	return true
}
