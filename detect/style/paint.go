package style

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

const (
	minFontSize = 4.5  // pixels; smaller letters are not five rows high
	maxBlur     = 0.22 // of the font size
	sliver      = 3    // pixels; a box this small shows nothing
	clearGap    = 300  // pixels; text this far off the page is off it whatever the estimate's error
	remote      = 4000 // pixels; a reader could scroll this far to the side, but has no reason to
)

var screen = rect{0, 0, css.ScreenWidth, css.ScreenHeight}

// region is where the boxes of one kind of position can be seen, and what they are placed against.
type region struct {
	clip    rect
	clipper *Box    // the last box to narrow the clip
	shut    *Hiding // of a clip that leaves no room
	page    rect    // the clip of the page or screen alone
	block   rect    // the containing block, on the page
	anchor  *Box    // that makes the containing block
	rough   bool
}

// view is what a box's ancestors do to it.
type view struct {
	frame   matrix // from the parent's coordinates to the page
	regions *[3]region
	opened  *Hiding // the innermost that can be opened
	veil    *Hiding // visibility, which a child can undo
	mover   *Box    // that left the clip
	scaler  *Box
	shift   *Box // the innermost displaced box
	blurrer *Box
	line    *Box // whose ::first-line applies
	ground  *ground
	opacity float32
	rough   bool
	flipped bool
}

// The regions, by how a box is positioned.
const (
	inFlow = iota
	forAbsolute
	forFixed
)

type painter struct {
	*Page
	ctx        context.Context
	judge      Judge
	layers     layerBands
	layered    ground
	steps      int
	emptyClips map[string]bool
}

// Paint finds which of the page's texts are not painted, and why. What the judge
// finds openable is opened, so that text hidden inside it is found too.
func (p *Page) Paint(ctx context.Context, judge Judge) error {
	if len(p.Boxes) == 0 {
		return nil
	}
	root := p.Boxes[0]
	p.layOut(root, css.ScreenWidth, css.ScreenHeight, css.ScreenWidth, indefinite, false)
	page := rect{0, 0, far, far}
	if body := root.body(); body.style.text.rightToLeft || body.style.text.vertical {
		page[left], page[right] = -far, css.ScreenWidth
	}
	start := region{clip: page, page: page, block: screen}
	regions := [3]region{start, start, {clip: screen, page: screen, block: screen}}
	w := painter{Page: p, ctx: ctx, judge: judge}
	w.box(root, &view{frame: identity, regions: &regions, ground: canvas(root), opacity: 1})
	w.checkInks()
	p.spend(0)
	return ctx.Err()
}

func (b *Box) body() *Box {
	for child := b.first; child != nil; child = child.next {
		if child.Node != nil && child.Node.DataAtom == atom.Body {
			return child
		}
	}
	return b
}

// ask returns the judged hiding of a box by a technique.
func (p *painter) ask(b *Box, t Technique, c Certainty) *Hiding {
	for h := b.judged; h != nil; h = h.next {
		if h.Technique == t && h.Certainty == c {
			return h
		}
	}
	h := &Hiding{Technique: t, Box: b, Certainty: c, State: doc.Concealed, next: b.judged}
	switch {
	case b.judged != nil && b.judged.State == doc.Openable && b.judged == b.Hiding && t != LowContrast && t != TinyFont:
		return b.judged // whatever opens the box undoes all the ways in which it is shut
	case b.Node != nil && (b.Chars > 0 || b.Media):
		h.State = p.judge(h)
	}
	b.judged = h
	return h
}

// hide notes that a whole box is not painted, and reports whether that is final.
func (p *painter) hide(b *Box, v *view, t Technique) bool {
	switch h := p.ask(b, t, Plain); h.State {
	case doc.Openable:
		b.Hiding, v.opened = h, h
	case doc.Concealed:
		b.Hiding = h
		for i := b.TextFrom; i < b.TextTo; i++ {
			p.Texts[i].Hiding = h
		}
		return true
	}
	return false
}

// removal returns the technique by which a box is left out of the page, if it is.
func removal(b *Box) Technique {
	n := b.Node
	switch {
	case n == nil:
		return ""
	case b.unstyled:
		return Template
	case n.DataAtom == atom.Noscript:
		return Noscript
	case n.Namespace == "svg" && b.isDrawn() && b.isDefinition():
		return Undrawn
	case n.Namespace == "math" && (strings.HasPrefix(n.Data, "annotation") || b.Prev != nil && isOneOf(b.Up.Node.Data, "semantics maction")):
		return Annotation
	case b.style.display != none:
		return ""
	case b.style.winner(pDisplay).priority.tier > hintTier || n.Namespace != "":
		return DisplayNone
	}
	if _, ok := doc.Attr(n, "hidden"); ok {
		return HiddenAttribute
	} else if _, ok := doc.Attr(n, "popover"); ok {
		return Popover
	} else if n.DataAtom == atom.Dialog {
		return Dialog
	}
	return NotRendered
}

func (p *painter) box(b *Box, outer *view) {
	if p.steps++; p.steps%1024 == 0 && p.ctx.Err() != nil {
		p.steps--
		return
	}
	if b.unstyled && b.Chars == 0 {
		return
	}
	v := *outer
	if t := removal(b); t != "" {
		if p.hide(b, &v, t) || b.unstyled {
			return
		}
		v.regions, v.rough = p.unclipped(v.regions), true
	}
	s := b.style
	if b.Up == nil && s.text.invisible || b.Up != nil && s.text.invisible != b.Up.style.text.invisible {
		if v.veil = nil; s.text.invisible {
			if h := p.ask(b, VisibilityHidden, Plain); h.State == doc.Concealed {
				v.veil = h
			} else if h.State == doc.Openable {
				b.Hiding, v.opened = h, h
			}
		}
	}
	if s.display != contents && (p.place(b, &v) || p.applyEffects(b, &v)) {
		return
	}
	if b.firstLine != nil {
		v.line = b
	}
	if b.Chars > 0 && isReplaced(b.Node) {
		h := p.ask(b, Fallback, Plain)
		for i := b.TextFrom; i < b.TextTo; i++ {
			p.Texts[i].Hiding = h
		}
		return
	}
	p.children(b, &v)
}

func (p *painter) children(b *Box, v *view) {
	inside, summary := v, (*Box)(nil)
	if b.Chars > 0 && isShutDetails(b) {
		summary = b.first
		for summary != nil && (summary.Node == nil || summary.Node.DataAtom != atom.Summary) {
			summary = summary.next
		}
		folded := *v
		folded.regions, folded.rough, inside = p.unclipped(v.regions), true, &folded
		if summary != nil && !summary.unstyled && summary.style.display == none {
			if p.hide(b, inside, NotRendered) {
				return
			}
		} else {
			folded.opened = p.ask(b, Details, Plain)
		}
	}
	next := b.TextFrom
	for child := b.first; ; child = child.next {
		end := b.TextTo
		if child != nil {
			end = child.TextFrom
		}
		for ; next < end; next++ {
			p.text(&p.Texts[next], inside)
		}
		if child == nil {
			return
		}
		if next = child.TextTo; child == summary {
			p.box(child, v)
		} else {
			p.box(child, inside)
		}
	}
}

// unclipped returns the regions inside something that has been opened, which makes room for it.
func (p *painter) unclipped(regions *[3]region) *[3]region {
	open := p.regionStore.copy(*regions)
	for i := range open {
		if open[i].shut == nil {
			open[i].clip, open[i].clipper = open[i].page, nil
		}
	}
	return open
}

// applyEffects applies what a box does to all inside it, and reports whether that conceals it for good.
func (p *painter) applyEffects(b *Box, v *view) bool {
	s, e := b.style, b.style.effects
	if s.skipsContent && !b.isInline() {
		t := ContentVisibility
		if s.winner(pContentVisibility).priority.tier == hintTier {
			t = UntilFound
		}
		if p.hide(b, v, t) {
			return true
		}
	}
	if opacity := v.opacity * s.opacity * (1 - e.fade); opacity >= minContrast {
		v.opacity = opacity
	} else if s.opacity < 1 && p.hide(b, v, Transparent) || s.opacity == 1 && p.hide(b, v, Filtered) {
		return true
	}
	if (s.maskedOut || e.clipRef != "" && p.isEmptyClip(e.clipRef)) && p.hide(b, v, Clipped) || s.oneSided && v.flipped && p.hide(b, v, Transformed) {
		return true
	}
	if e.blur > 0 && (v.blurrer == nil || e.blur > v.blurrer.style.effects.blur) {
		v.blurrer = b
	}
	p.addLayer(b, v)
	v.ground = p.groundIn(b, v.ground)
	return false
}

// place moves a box to the page and narrows the regions for its children. It reports whether the box is concealed for good.
func (p *painter) place(b *Box, v *view) bool {
	s, e := b.style, b.style.effects
	inline := b.isInline() || b.isDrawn()
	if s.outOfFlow() && !b.isDrawn() {
		own := p.regionStore.copy(*v.regions)
		own[inFlow] = own[forAbsolute+s.position-absolute]
		r := &own[inFlow]
		if scale := v.frame.glyphScale(); scale > 0 {
			block := r.block.moved(-v.frame[4], -v.frame[5])
			p.layOutPositioned(b, rect{block[0] / scale, block[1] / scale, block[2] / scale, block[3] / scale})
		} else {
			p.layOutPositioned(b, r.block)
		}
		if v.regions = own; (s.inset[left].set || s.inset[right].set) && (s.inset[top].set || s.inset[bottom].set) {
			v.rough = r.rough
		}
	}
	local := b.area
	width, height := local.size(x), local.size(y)
	push := max(-s.margin[left].of(css.ScreenWidth), -s.margin[top].of(css.ScreenWidth)) // how far its own style moves it
	if s.position == relative {
		dx, dy := s.offset(x, b.parentWidth()), s.offset(y, 0)
		push += max(abs(dx), abs(dy))
		v.frame, b.displaced = v.frame.shifted(dx, dy), b.displaced || dx != 0 || dy != 0 || s.zIndex < 0
	}
	if !inline {
		v.frame, local = v.frame.shifted(local[left], local[top]), rect{0, 0, width, height}
	}
	if s.zoom != 1 {
		v.frame, v.scaler = v.frame.times(matrix{s.zoom, 0, 0, s.zoom, 0, 0}), b
	}
	if !b.Up.keepsDepth() {
		v.flipped = false
	}
	if e.steps != nil && (!inline || b.isDrawn()) {
		m, flips := e.transform(width, height)
		if b.isDrawn() {
			m, _ = e.transform(0, 0)
		}
		if m.glyphScale() < 0.01 {
			if p.hide(b, v, Transformed) {
				return true
			}
			m = identity
		}
		push += max(abs(m[4]), abs(m[5]))
		if v.frame, v.flipped, b.displaced = v.frame.times(m), v.flipped != flips, b.displaced || m != identity; !m.onlyMoves() {
			v.scaler = b
		}
	}
	b.area, v.rough = v.frame.bounds(local), v.rough || b.rough
	if b.rough = v.rough; b.displaced {
		v.noteMove(b, push)
	}
	p.narrow(b, v, local, inline)
	if b.Node != nil && b.Node.DataAtom == atom.Svg && b.Chars > 0 && !inline {
		m, known := viewBox(b, width, height)
		v.frame, v.rough, v.scaler = v.frame.times(m), v.rough || !known, b
	}
	return false
}

// noteMove blames a displaced box for the text that is out of view, if its own move is enough to take it there.
func (v *view) noteMove(b *Box, push float32) {
	const overhang = 100 // pixels that a box may stick out to the left of the page by design
	r := &v.regions[inFlow]
	gap := b.area.gap(r.clip)
	if b.style.outOfFlow() {
		push += max(0, b.area.gap(r.block))
	}
	if v.shift = b; gap < 0 && b.area[left] > -overhang && b.area[left] < remote {
		v.mover = nil
	} else if v.mover == nil && (push+sliver >= gap || b.isDrawn()) {
		v.mover = b
	}
}

func (b *Box) keepsDepth() bool { return b != nil && b.style.keeps3D }

func (b *Box) parentWidth() float32 {
	if b.Up == nil || b.Up.isInline() {
		return css.ScreenWidth
	}
	return b.Up.area.size(x)
}

// offset is how far a relatively positioned box moves.
func (c *computed) offset(axis int, whole float32) float32 {
	if c.inset[axis].set {
		return c.inset[axis].of(whole)
	}
	return -c.inset[axis+2].of(whole)
}

// narrow applies a box's clips to the regions, and makes it the containing block of those that it contains.
func (p *painter) narrow(b *Box, v *view, local rect, inline bool) {
	s, e := b.style, b.style.effects
	flows := s.overflow
	if s.containsPaint || b.isAtom() && s.winner(pOverflowX) == nil {
		flows = [2]overflow{clips, clips}
	}
	contains := inFlow
	if !inline && (e.steps != nil || e.filtered || s.containsPaint) {
		contains = forFixed
	} else if s.position != static {
		contains = forAbsolute
	}
	isPage := b.Up == nil || b.Up.Up == nil // the overflow of html and body is the screen's
	cuts := !inline && flows[x]+flows[y] != spills && s.display != tableRow
	if contains == inFlow && !cuts && e == &noEffects || b.first == nil && b.Chars == 0 {
		return
	}
	regions := p.regionStore.copy(*v.regions)
	v.regions = regions
	for i := inFlow + 1; i <= contains; i++ {
		regions[i] = regions[inFlow]
		regions[i].block, regions[i].anchor, regions[i].rough = b.area, b, v.rough
	}
	if cuts && isPage && flows[x] == clips {
		for i := range regions[:forFixed] {
			regions[i].clip[right] = min(regions[i].clip[right], max(css.ScreenWidth, b.area[right]))
		}
	} else if cuts && !isPage {
		p.cut(b, v, regions[:contains+1], local, flows, ZeroSize)
	}
	for _, clip := range []shape{e.clip, e.clipPath} {
		if clip.set && (clip == e.clipPath || s.outOfFlow()) {
			area := clip.on(local.size(x), local.size(y)).moved(local[left], local[top])
			p.cut(b, v, regions[:], area, [2]overflow{clips, clips}, Clipped)
		}
	}
}

func (p *painter) cut(b *Box, v *view, regions []region, local rect, overflow [2]overflow, t Technique) {
	area := v.frame.bounds(local)
	var shut *Hiding
	for axis := range 2 {
		if overflow[axis] == spills {
			area[axis], area[axis+2] = -far, far
		} else if local.size(axis) < sliver && shut == nil {
			origin := b
			if b.Up != nil && b.Up.style.noRows && axis == y && t == ZeroSize {
				origin = b.Up
			}
			shut = p.ask(origin, t, origin.sizeCertainty(axis, t))
		}
	}
	for i := range regions {
		r := &regions[i]
		if shut != nil && shut.State == doc.Concealed {
			r.shut = shut
		} else if shut != nil {
			r.clip, r.clipper = r.page, nil
		} else {
			inView := r.clip.gap(area) < 0
			r.clip, r.clipper = r.clip.intersect(area), b
			for axis := range 2 {
				if overflow[axis] == scrolls && inView { // the reader can scroll to the rest
					if r.clip[axis+2], r.page[axis+2] = far, far; axis == x && b.style.text.rightToLeft {
						r.clip[left], r.page[left] = -far, -far
					}
				}
			}
		}
	}
	if shut != nil && shut.State != doc.Concealed {
		if v.rough = true; shut.State == doc.Openable {
			b.Hiding, v.opened = shut, shut
		}
	}
}

// sizeCertainty says whether a box's lack of room is declared, or only comes out of the layout.
func (b *Box) sizeCertainty(axis int, t Technique) Certainty {
	s := b.style
	declared := func(l length) bool { return l.set && l.percent == 0 && l.px < sliver }
	if t == Clipped || s.containsSize || s.noRows || slices.ContainsFunc([]length{s.size[axis], s.maxSize[axis]}, declared) {
		return Plain
	}
	return Estimated
}
