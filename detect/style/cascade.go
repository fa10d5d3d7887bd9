package style

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/detect/style/selector"
)

// cascade holds what elements share while their styles are computed.
type cascade struct {
	initial    *computed
	rootSize   float64
	inlines    map[string]*block
	animations map[string]*keyframes
	matched    []*entry
	hints      []hint
	key        []byte
	// How many boxes, styles and inline declarations have been gone through.
	visited, styles, inlineDeclarations int
	hinted                              map[hint][]declaration
	job                                 computation
}

// subject is what an element's style depends on, besides its parent, its rules and p.hints.
type subject struct {
	tag    atom.Atom
	inline string
	node   *html.Node // for attr(), which makes a style its own
}

// inDrawing stands for the tag of any SVG element.
const inDrawing = atom.Svg

// styleKey is all that a computed style depends on.
type styleKey struct {
	parent *inherited
	whole  *computed // the parent, if a property that does not inherit is set to inherit
	tag    atom.Atom
	rules  int32 // numbers a list of matched entries, hints and inline style
}

func newCascade(dark bool) cascade {
	text := &inherited{
		fontSize: 16, color: css.Black, fillOpacity: 1, dark: dark, svgFill: ink{color: css.Black, own: true}, svgStroke: ink{own: true},
	}
	return cascade{
		initial:  &computed{text: text, tag: &tagDefaults{}, opacity: 1, zoom: 1, effects: &noEffects},
		rootSize: 16, inlines: map[string]*block{},
		animations: map[string]*keyframes{}, hinted: map[hint][]declaration{},
	}
}

// styleTree computes the style of a box and of all inside it. Skippable says that all around it is calm.
func (p *Page) styleTree(ctx context.Context, b *Box, around *container, skippable bool) {
	if p.visited++; p.visited%1024 == 0 && ctx.Err() != nil {
		p.budget.Budget = 0
	}
	if gate := p.scoped[&b.Element]; gate != nil {
		p.enter(gate)
		defer p.leave(gate)
	}
	p.styleElement(b, around)
	skippable = skippable && b.isCalm()
	if b.skipped = skippable; b.first == nil {
		return
	}
	around = around.inside(b)
	for link := b.names; link != nil; link = link.next {
		p.enter(link.name)
	}
	for child := b.first; child != nil; child = child.next {
		if child.unstyled {
			b.skipped = b.skipped && child.isCalm()
		} else if child.Node != nil {
			p.styleTree(ctx, child, around, skippable)
			b.skipped = b.skipped && child.skipped
		}
	}
	p.keepCovered(b)
	for link := b.names; link != nil; link = link.next {
		p.leave(link.name)
	}
}

func (p *Page) styleElement(b *Box, around *container) {
	p.matched = p.matched[:0]
	p.match(b, p.universal.entries, around)
	for link := b.names; link != nil; link = link.next {
		p.match(b, link.name.entries, around)
	}
	if len(p.matched) > 1 {
		slices.SortFunc(p.matched, func(a, b *entry) int {
			return cmp.Or(cmp.Compare(a.part(), b.part()), cmp.Compare(a.rank(), b.rank()))
		})
	}
	parent := p.initial
	if b.Up != nil {
		parent = b.Up.style
	}
	key := subject{node: b.Node, tag: b.Node.DataAtom}
	if b.Node.Namespace == "svg" {
		key.tag = inDrawing
	}
	p.hints, key.inline = appendHints(p.hints[:0], b.Node)
	if b.Up == nil {
		p.hints = append(p.hints, hint{"color", "canvastext"})
	}
	own, rest := cutPart(p.matched, selector.Whole)
	if b.style = p.styleFor(key, parent, own); b.Up == nil {
		p.rootSize = float64(b.style.text.fontSize)
	}
	for p.hints = p.hints[:0]; len(rest) > 0; {
		part := rest[0].part()
		own, rest = cutPart(rest, part)
		switch {
		case part == selector.DetailsContent:
			s := p.styleFor(subject{}, b.style, own)
			b.sealed = s.display == none || s.opacity < minContrast && !s.transitions
		case part == selector.FirstLine:
			b.firstLine = p.styleFor(subject{}, b.style, own)
		case slices.ContainsFunc(own, (*entry).setsContent):
			p.generate(b, part, p.styleFor(subject{}, b.style, own))
		}
	}
}

func (p *Page) match(b *Box, entries []*entry, around *container) {
	m := p.budget
	for _, e := range entries {
		if m.Budget--; m.Budget <= 0 {
			return
		}
		if m.Scope = e.scope; m.Match(e.selector, &b.Element, selector.Now) && p.fits(e.containers, b, around) {
			p.matched = append(p.matched, e)
		}
	}
}

func (e *entry) part() selector.Part {
	if e.selector.Part == selector.Slotted {
		return selector.Whole
	}
	return e.selector.Part
}

func (e *entry) setsContent() bool {
	return slices.ContainsFunc(e.rule.declarations, func(d declaration) bool { return d.property == pContent })
}

func cutPart(sorted []*entry, part selector.Part) (own, rest []*entry) {
	i := 0
	for i < len(sorted) && sorted[i].part() == part {
		i++
	}
	return sorted[:i], sorted[i:]
}

// stepsPerGeneratedBox is in step with the memory that a box takes.
const stepsPerGeneratedBox = 256

// generate adds the box of a ::before or ::after, if it could cover something or take up room.
func (p *Page) generate(b *Box, part selector.Part, style *computed) {
	if !style.hasContent || style.display == none || style.display == inline && !style.outOfFlow() || isReplaced(b.Node) {
		return
	}
	if !p.spend(stepsPerGeneratedBox) {
		return
	}
	box := p.boxStore.next()
	box.Up, box.style, box.Serial, box.TextFrom = b, style, b.Serial, b.TextFrom
	link := &b.first
	if part == selector.After {
		for box.Serial, box.TextFrom = b.end, b.TextTo; *link != nil; {
			link = &(*link).next
		}
	}
	box.TextTo, box.next, *link = box.TextFrom, *link, box
}

// styleFor returns the style that the given rules, p.hints and the subject's inline style make, computing it only once.
func (p *Page) styleFor(s subject, parent *computed, rules []*entry) *computed {
	packed := binary.AppendUvarint(p.key[:0], uint64(len(rules)))
	for _, e := range rules {
		packed = binary.LittleEndian.AppendUint64(packed, e.rank())
	}
	for _, h := range p.hints {
		packed = binary.AppendUvarint(append(packed, h.name...), uint64(len(h.value))<<8)
		packed = append(packed, h.value...)
	}
	key := styleKey{parent: parent.text, tag: s.tag}
	if p.key = append(append(packed, 0), s.inline...); len(p.key) > 2 {
		if key.rules = p.keys[string(p.key)]; key.rules == 0 {
			key.rules = int32(len(p.keys) + 1)
			p.keys[string(p.key)] = key.rules
		}
	}
	c := p.shared[key]
	if c != nil && c.dependence == onParent {
		key.whole = parent
		c = p.shared[key]
	}
	if c == nil {
		if c = p.compute(s, parent, rules); c.dependence != onElement {
			p.shared[key] = c
		}
	}
	return c
}

// tier is the origin and importance of a declaration. A later tier wins.
type tier uint8

const (
	browserTier tier = iota
	hintTier
	shadowTier // a shadow tree's rules, which yield to those from outside
	ruleTier
	inlineTier
	animationTier
	importantRuleTier
	importantInlineTier
)

// priority orders declarations.
type priority struct {
	tier tier
	rank uint64
}

func (a priority) compare(b priority) int {
	return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.rank, b.rank))
}

const layerShift = 48

func (e *entry) rank() uint64 {
	return uint64(e.layer.rank)<<layerShift | uint64(e.selector.Specificity)<<24 | uint64(e.order&0xffffff)
}

func (e *entry) priority(important bool) priority {
	switch {
	case important: // the order of layers is reversed
		return priority{importantRuleTier, e.rank() ^ 0xffff<<layerShift}
	case e.scope != nil:
		return priority{shadowTier, e.rank()}
	}
	return priority{ruleTier, e.rank()}
}

// container is what a container query is asked of.
type container struct {
	outer   *container
	width   float32 // an estimate of the room for the children
	queried bool
	names   string
}

func (c *container) inside(b *Box) *container {
	s, width := b.style, float32(css.ScreenWidth)
	if !s.isContainer && !s.size[x].set && !s.maxSize[x].set {
		return c
	}
	if c != nil {
		if width = c.width; !c.queried {
			c = c.outer
		}
	}
	inner := &container{outer: c, width: width, queried: s.isContainer, names: s.effects.containerNames}
	if s.size[x].set {
		inner.width = s.size[x].of(width)
	}
	if s.maxSize[x].set {
		inner.width = min(inner.width, s.maxSize[x].of(width))
	}
	return inner
}

// fits reports whether a box meets the conditions of the @container rules around a rule.
func (p *Page) fits(conditions []string, b *Box, around *container) bool {
	for _, condition := range conditions {
		name, end := css.Name(condition, 0)
		if name == "not" || strings.HasPrefix(condition[end:], "(") {
			name, end = "", 0
		}
		c := around
		for c != nil && (!c.queried || name != "" && !isOneOf(strings.ToLower(name), c.names)) && p.spend(1+len(c.names)/8) {
			c = c.outer
		}
		holds := p.spend(8+len(condition)) && css.Holds(css.Trim(condition[end:]), func(function, args string) css.Truth {
			if function == "style" && b.Up != nil {
				return p.styleQuery(b.Up.style.text.variables, args, true, 0)
			} else if c == nil || function != "" {
				return css.Unknown
			}
			return css.Feature(strings.ToLower(args), float64(c.width))
		})
		if !holds {
			return false
		}
	}
	return true
}
