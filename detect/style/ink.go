package style

import (
	"slices"

	"fetchproof/detect/style/css"
)

// minContrast is the least difference in a colour channel that shows: about 1.3:1 against white.
const minContrast = 32.0 / 255

// tint is what filters do to each colour channel.
type tint struct {
	scale, add float32
	unknown    bool
}

var untinted = tint{scale: 1}

// after returns the tint that applies inner, then t.
func (t tint) after(inner tint) tint {
	bound := func(n float32) float32 { return max(-1e4, min(1e4, n)) }
	return tint{bound(t.scale * inner.scale), bound(t.scale*inner.add + t.add), t.unknown || inner.unknown}
}

func (t tint) on(c css.Color) css.Color {
	if t != untinted {
		for i, v := range c.RGB {
			c.RGB[i] = max(0, min(1, v*t.scale+t.add))
		}
	}
	return c
}

// ground is what is behind a text, as the range of each colour channel, and what happens to colours painted on it.
type ground struct {
	low, high [3]float32
	unknown   bool    // a picture
	owner     *Box    // of the innermost background; nil for the bare page
	outer     *ground // what is behind that
	tint      tint
	blend     string
	letters   *background // clipped to the text, so that it is ink
}

func canvas(root *Box) *ground {
	color := css.White
	if root.style.text.dark {
		color = css.DarkCanvas
	}
	return &ground{low: color.RGB, high: color.RGB, tint: untinted}
}

func (b *background) paints() bool { return b.color.A > 0 || b.picture || len(b.stops) > 0 }

func (b *background) opaque() bool {
	const solid = 1 - minContrast
	return b.color.A > solid || len(b.stops) > 0 && !b.partial && !slices.ContainsFunc(b.stops, func(c css.Color) bool { return c.A <= solid })
}

// groundIn returns the ground for what is inside a box that stands on g.
func (p *painter) groundIn(b *Box, g *ground) *ground {
	e, bg := b.style.effects, &b.style.background
	if !bg.paints() && e.tint == untinted && e.blend == "" {
		return g
	}
	inner := p.groundStore.copy(*g)
	if b.Up == nil && !bg.paints() { // a filter on the root takes in the page's own colour
		inner.paint(&background{color: css.Color{RGB: g.low, A: 1}}, e.tint)
	}
	if inner.tint = g.tint.after(e.tint); e.blend != "" {
		inner.blend = e.blend
	}
	if bg.onText {
		inner.letters = bg
	} else if bg.paints() {
		inner.paint(bg, inner.tint)
		inner.owner, inner.outer, inner.blend = b, g, ""
	}
	return inner
}

// leftBy reports whether a text lies wholly outside the box that paints the ground.
func (g *ground) leftBy(t *Text) bool {
	b := g.owner
	return b != nil && b.Up != nil && b.Up.Up != nil && !t.Box.rough && b.area.gap(t.area) > 0 && g.letters == nil &&
		b.style.overflow == [2]overflow{} && !b.isInline() && b.style.effects == &noEffects
}

func (g *ground) paint(bg *background, t tint) {
	if bg.opaque() {
		g.unknown = false
	}
	g.cover(t.on(bg.color))
	base := *g
	for i, stop := range bg.stops {
		one := base
		if one.cover(t.on(stop)); i == 0 && !bg.partial {
			*g = one
		}
		g.widen(&one)
	}
	g.unknown = g.unknown || bg.picture
}

func (g *ground) cover(c css.Color) {
	for i, v := range c.RGB {
		g.low[i] += (v - g.low[i]) * c.A
		g.high[i] += (v - g.high[i]) * c.A
	}
}

// widen makes the ground take in another that may be behind the text instead.
func (g *ground) widen(other *ground) {
	for i := range g.low {
		g.low[i], g.high[i] = min(g.low[i], other.low[i]), max(g.high[i], other.high[i])
	}
	g.unknown = g.unknown || other.unknown
}

// contrast is the most that a colour changes any channel of the ground.
func (g *ground) contrast(c css.Color) float32 {
	if g.unknown || g.tint.unknown {
		return c.A
	}
	var most float32
	for i, v := range g.tint.on(c).RGB {
		most = max(most, abs(blend(g.blend, g.low[i], v)-g.low[i]), abs(blend(g.blend, g.high[i], v)-g.high[i]))
	}
	return most * c.A
}

// blend returns a channel painted over another. A mode that is not worked out is taken to show.
func blend(mode string, under, over float32) float32 {
	switch mode {
	case "":
		return over
	case "multiply":
		return under * over
	case "screen":
		return under + over - under*over
	case "darken":
		return min(under, over)
	case "lighten":
		return max(under, over)
	case "difference", "exclusion":
		return abs(under - over)
	case "plus-lighter":
		return min(1, under+over)
	case "overlay", "soft-light", "color-dodge", "color-burn", "color", "hue", "saturation":
		if under == 0 || under == 1 {
			return under
		}
	}
	return under + 1
}

// inkCheck is a text whose colour is yet to be judged.
type inkCheck struct {
	text          *Text
	style         *inherited
	ground        *ground
	shift, anchor *Box
	opacity       float32
}

// shows reports whether any of the ways in which a text is inked stands out from a ground.
func (c *inkCheck) shows(g *ground) bool {
	style := c.style
	shows := func(color css.Color, strength float32) bool {
		return g.contrast(color)*strength*c.opacity >= minContrast
	}
	if n := c.text.Box.Node; n.Namespace == "svg" && n.Data != "foreignObject" {
		return style.svgFill.pattern || style.svgStroke.pattern ||
			shows(style.resolve(style.svgFill), style.fillOpacity) || !style.unstroked && shows(style.resolve(style.svgStroke), 1)
	}
	if shows(style.resolve(style.fill), 1) || style.strokeWidth > 0 && shows(style.resolve(style.stroke), min(1, 2*style.strokeWidth)) {
		return true
	}
	if bg := g.letters; bg != nil && (bg.picture || shows(bg.color, 1) || slices.ContainsFunc(bg.stops, func(stop css.Color) bool { return shows(stop, 1) })) {
		return true
	}
	return style.shadows != nil && slices.ContainsFunc(*style.shadows, func(s shadow) bool {
		return s.reach < clearGap && s.blur < 2*maxBlur*style.fontSize && shows(style.resolve(s.ink), 1)
	})
}

func (p *painter) checkInks() {
	for i := range p.inks {
		c := &p.inks[i]
		shows := c.shows(c.ground)
		g, cover := p.layersAt(c, shows)
		if c.text.take(cover) || g == c.ground && shows || g != c.ground && c.shows(g) {
			continue
		}
		b := c.text.Box
		origin := p.setter(b, pColor, pTextFill, pFill, pFillOpacity, pBackgroundColor, pBackgroundImage, pBlend, pFilter, pOpacity)
		c.text.take(p.ask(origin, LowContrast, p.colorCertainty(c, g, origin)))
	}
}

// colorCertainty says how safely the ground of a text is known.
func (p *painter) colorCertainty(c *inkCheck, g *ground, origin *Box) Certainty {
	b := c.text.Box
	switch w := origin.style.winner(pColor); {
	case g != c.ground || b.Node.Namespace == "svg":
		return Estimated
	case g.owner == b && w != nil && w.from == b.groundRule(): // one rule sets both colours
		return Plain
	case origin == b && w != nil && w.from == nil && c.style.color.A < minContrast && len(b.Node.Attr) == 1:
		return Plain
	}
	// Text that is placed by hand, or stands near a picture that is, may well be meant to lie over it.
	if c.shift != nil && (g.owner == nil || g.owner.Holds(c.shift)) && c.shift.Up != nil && c.shift.Up.Media ||
		c.anchor != nil && (g.owner == nil || g.owner.Holds(c.anchor)) && p.layers.pictured[c.anchor] {
		return Estimated
	}
	return Inferred
}

func (b *Box) groundRule() *entry {
	if w := b.style.winner(pBackgroundColor); w != nil {
		return w.from
	}
	return nil
}
