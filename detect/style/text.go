package style

import (
	"slices"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

// text judges a text by all but its colour and what lies over it, which wait until every box has its place.
func (p *painter) text(t *Text, v *view) {
	t.area, t.Hiding = v.frame.bounds(t.area), v.opened
	style := t.Box.style.text
	ground := v.ground
	if v.line != nil && t.oneLine && style.color == v.line.style.text.color {
		if style = v.line.firstLine.text; v.line.firstLine.background.paints() {
			ground = p.groundStore.copy(*ground)
			ground.paint(&v.line.firstLine.background, ground.tint)
		}
	}
	r := &v.regions[inFlow]
	if t.take(v.veil) || t.take(r.shut) || t.take(p.illegible(t, v, style)) || t.take(p.outOfView(t, v, r)) {
		return
	}
	p.inks = push(p.inks, inkCheck{text: t, style: style, ground: ground, shift: v.shift, anchor: r.anchor, opacity: v.opacity})
}

// take gives a text a hiding, unless that was overruled, and reports whether it is final.
func (t *Text) take(h *Hiding) bool {
	if h != nil && (h.State == doc.Concealed || h.State == doc.Openable && t.Hiding == nil) {
		t.Hiding = h
	}
	return h != nil && h.State == doc.Concealed
}

// setter returns the innermost box from b up on which the page sets one of the properties, or b.
func (p *painter) setter(b *Box, ids ...property) *Box {
	for up := b; up != nil && p.spend(1); up = up.Up {
		if slices.ContainsFunc(up.style.won, func(w winner) bool {
			return w.priority.tier > browserTier && slices.Contains(ids, w.property)
		}) {
			return up
		}
	}
	return b
}

// illegible finds what is wrong with a text's letters themselves.
func (p *painter) illegible(t *Text, v *view, style *inherited) *Hiding {
	b := t.Box
	switch {
	case b.Node.Namespace == "svg" && !b.showsSVGText():
		return p.ask(b, Undrawn, Plain)
	case b.Node.Namespace == "math" && !isOneOf(b.Node.Data, "mi mn mo ms mtext annotation annotation-xml"):
		return p.ask(b, NotRendered, Plain)
	case style.shrunk || style.fontSize*v.frame.glyphScale() < minFontSize:
		if v.scaler != nil && style.fontSize >= minFontSize && !style.shrunk {
			certainty := Plain
			if v.scaler.Node.Namespace == "svg" && v.scaler.style.effects.steps == nil {
				certainty = Estimated
			}
			return p.ask(v.scaler, Transformed, certainty)
		}
		origin := p.setter(b, pFontSize, pFontSizeAdjust)
		if !style.fixedSize && !style.shrunk && style.fontSize > 0 && v.scaler == nil {
			return p.ask(origin, TinyFont, Reachable)
		}
		if origin != b || b.Node.Namespace == "svg" || !origin.hasAbsoluteFontSize() {
			return p.ask(origin, TinyFont, Inferred)
		}
		return p.ask(origin, TinyFont, Plain)
	case style.masked || style.letterSpacing < 0 && style.advance() < style.fontSize*0.04 && t.chars > 3:
		return p.ask(p.setter(b, pLetterSpacing, pTextSecurity), Garbled, Inferred)
	case v.blurrer != nil && v.blurrer.style.effects.blur >= style.fontSize*maxBlur:
		return p.ask(v.blurrer, Filtered, Plain)
	}
	return nil
}

// hasAbsoluteFontSize reports whether a box's type would be tiny under any usual size of its parent or the root.
func (b *Box) hasAbsoluteFontSize() bool {
	w := b.style.winner(pFontSize)
	if w == nil {
		return true
	}
	s := styling{}
	s.font.Em, s.font.Rem = 24, 100
	l, _ := s.length(w.resolved)
	return l.of(24) < minFontSize || w.from == nil && b.style.text.fontSize < 2
}

// outOfView finds what puts a text outside the page, or outside a box that clips it.
func (p *painter) outOfView(t *Text, v *view, r *region) *Hiding {
	if r.clip.shows(t.area) {
		if v.mover != nil && t.area[left] > remote && !v.rough {
			return p.ask(v.mover, Offscreen, Reachable)
		}
		return nil
	}
	certainty, indent := Estimated, t.Box.style.text.indent
	gap, unsure := t.area.gap(r.page), t.adrift || v.doubts > 0
	if r.clipper != nil && !r.own.shows(t.area) {
		unsure = t.adrift || v.doubts > r.clipDoubts
	}
	if gap >= clearGap && v.mover != nil && (!v.rough || gap > css.ScreenWidth || r.clipper == nil && !v.mover.style.margin[left].relative) {
		certainty = Plain
	}
	switch {
	case v.mover == nil && indent.set && (indent.percent >= 100 || abs(indent.px) > 100 || indent.percent <= -50):
		if t.Box.style.text.noWrap || abs(indent.px) > clearGap {
			certainty = Plain
		}
		return p.ask(p.setter(t.Box, pTextIndent), TextIndent, certainty)
	case unsure && (gap < clearGap || v.mover == nil):
		return nil
	case v.mover != nil:
		return p.ask(v.mover, Offscreen, certainty)
	case r.clipper != nil:
		return p.ask(r.clipper, Overflow, Estimated)
	}
	return p.ask(t.Box, Offscreen, Estimated)
}
