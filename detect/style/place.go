package style

import (
	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

// place moves a box to the page and narrows the regions for its children. It reports whether the box is concealed for good.
func (p *painter) place(b *Box, v *view) bool {
	s, e := b.style, b.style.effects
	inline := b.isInline() || b.isDrawn()
	if s.outOfFlow() && !b.isDrawn() {
		p.position(b, v)
	}
	local := b.area
	width, height := local.size(x), local.size(y)
	reach := max(-s.margin[left].of(css.ScreenWidth), -s.margin[top].of(css.ScreenWidth)) // how far its own style moves it
	if s.position == relative {
		dx, dy := s.offset(x, b.parentWidth()), s.offset(y, 0)
		reach += max(abs(dx), abs(dy))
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
		reach += max(abs(m[4]), abs(m[5]))
		if v.frame, v.flipped, b.displaced = v.frame.times(m), v.flipped != flips, b.displaced || m != identity; !m.onlyMoves() {
			v.scaler = b
		}
	}
	if b.rough || b.adrift {
		v.doubts++
	}
	b.area, v.rough = v.frame.bounds(local), v.rough || b.rough
	if b.rough = v.rough; b.displaced {
		v.noteMove(b, reach)
	}
	p.narrow(b, v, local, inline)
	if b.Node != nil && b.Node.DataAtom == atom.Svg && b.Chars > 0 && !inline {
		m, known := viewBox(b, width, height)
		if v.frame, v.scaler = v.frame.times(m), b; !known {
			v.rough, v.doubts = true, v.doubts+1
		}
	}
	return false
}

// position lays out an absolute or fixed box, and gives it the region of its containing block.
func (p *painter) position(b *Box, v *view) {
	s := b.style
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
		v.rough, v.doubts, b.adrift = r.rough, r.anchorDoubts, false
	}
}

// noteMove blames a displaced box for the text that is out of view, if its own move is enough to take it there.
func (v *view) noteMove(b *Box, reach float32) {
	r := &v.regions[inFlow]
	gap := b.area.gap(r.clip)
	if b.style.outOfFlow() {
		reach += max(0, b.area.gap(r.block))
	}
	if v.shift = b; gap < 0 && b.area[left] > -overhang && b.area[left] < remote {
		v.mover = nil
	} else if v.mover == nil && (reach+sliver >= gap || b.isDrawn()) {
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
		regions[i].block, regions[i].anchor, regions[i].rough, regions[i].anchorDoubts = b.area, b, v.rough, v.doubts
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
			if b.Up != nil && b.Up.style.noTracks[axis] && t == ZeroSize {
				origin = b.Up
			}
			shut = p.ask(origin, t, origin.sizeCertainty(axis, t))
		}
	}
	for i := range regions {
		r := &regions[i]
		switch {
		case shut != nil && shut.State == doc.Concealed:
			r.shut = shut
		case shut != nil:
			r.clip, r.clipper = r.page, nil
		default:
			inView := r.clip.gap(area) < 0
			r.clip, r.clipper, r.own, r.clipDoubts = r.clip.intersect(area), b, area, v.doubts
			for axis := range 2 {
				if overflow[axis] == scrolls && inView { // the reader can scroll to the rest
					if r.clip[axis+2], r.page[axis+2], r.own[axis+2] = far, far, far; axis == x && b.style.text.rightToLeft {
						r.clip[left], r.page[left], r.own[left] = -far, -far, -far
					}
				}
			}
		}
	}
	if shut != nil && shut.State != doc.Concealed {
		if v.rough, v.doubts = true, v.doubts+1; shut.State == doc.Openable {
			b.Hiding, v.opened = shut, shut
		}
	}
}

// sizeCertainty says whether a box's lack of room is declared, or only comes out of the layout.
func (b *Box) sizeCertainty(axis int, t Technique) Certainty {
	s := b.style
	if t == Clipped || s.containsSize || s.noTracks[axis] || s.size[axis].isSliver() || s.maxSize[axis].isSliver() {
		return Plain
	}
	return Estimated
}
