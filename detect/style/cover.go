package style

import (
	"strings"

	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

const (
	bandHeight   = 256 // pixels
	maxBands     = 64  // that one box is filed in
	maxBandBoxes = 128 // that are filed in one band, if they are in the flow or hide nothing
)

// paintedBox is a box that paints something which may lie under or over the text of another.
type paintedBox struct {
	*Box
	shown      rect
	background background
	tint       tint
	shift      *Box
	anchor     *Box
	solid      bool // it hides what is under it
}

// layerBands files painted boxes by the strips of the page that they reach into.
type layerBands struct {
	bands     map[int32][]*paintedBox
	pictured  map[*Box]bool // containing blocks that have a painted box placed in them
	displaced bool          // some painted box is
}

func band(at float32) int32 { return int32(max(0, min(at, far)) / bandHeight) }

func (p *painter) addLayer(b *Box, v *view) {
	bg := b.style.background
	switch {
	case b.isDrawn() && b.Node.Data == "rect":
		style := b.style.text
		bg = background{color: style.resolve(style.svgFill), picture: style.svgFill.pattern}
		bg.color.A *= style.fillOpacity
	case b.isDrawn() && b.isShape():
		bg, b.area = background{picture: true}, v.regions[inFlow].clip
	case b.isAtom() && (b.Node.DataAtom != atom.Svg || b.Chars == 0):
		bg.picture = true
	}
	e, r, area := b.style.effects, &v.regions[inFlow], b.area
	if e.halo > 0 && (b.area.size(y) < sliver || bg.opaque()) {
		bg, area = background{color: e.haloColor}, rect{area[left] - e.halo, area[top] - e.halo, area[right] + e.halo, area[bottom] + e.halo}
	}
	if e.rimWidth > 0 && b.area.size(y) < e.rimWidth+sliver {
		bg = background{color: e.rim}
	}
	bg.picture = bg.picture || e.frosted
	shown := area.intersect(r.clip)
	if !bg.paints() || bg.onText || v.veil != nil || r.shut != nil || b.Up == nil || shown.size(x) < sliver || shown.size(y) < sliver {
		return
	}
	layer := p.layerStore.copy(paintedBox{Box: b, shown: shown, background: bg, tint: v.ground.tint.after(e.tint), shift: v.shift, anchor: b.Up})
	layer.solid = (bg.opaque() || e.frosted || b.isSolidPicture()) && v.opacity > 1-minContrast && v.opened == nil &&
		e.blend == "" && !e.clipPath.set && b.style.winner(pMask) == nil
	layer.background.color.A *= v.opacity
	l := &p.layers
	if l.bands == nil {
		l.bands, l.pictured = map[int32][]*paintedBox{}, map[*Box]bool{}
	}
	if e.halo > 0 {
		layer.shift = b
	}
	if b.style.outOfFlow() {
		layer.anchor, l.pictured[r.anchor] = r.anchor, true
	}
	l.displaced = l.displaced || layer.shift != nil
	for first, i := band(shown[top]), band(shown[top]); i <= band(shown[bottom]) && i < first+maxBands; i++ {
		if (len(l.bands[i]) < maxBandBoxes || layer.solid && v.shift != nil) && p.spend(4) {
			l.bands[i] = append(l.bands[i], layer)
		}
	}
}

// isSolidPicture reports whether an element is an image that is unlikely to have clear parts, or a drawing that starts by filling itself.
func (b *Box) isSolidPicture() bool {
	if !b.isAtom() {
		return false
	}
	if n := b.Node.FirstChild; b.Node.DataAtom == atom.Svg && n != nil {
		return n.Data == "rect" && doc.AttrValue(n, "width") == "100%" && doc.AttrValue(n, "height") == "100%" && len(n.Attr) == 3 &&
			!isOneOf(doc.AttrValue(n, "fill"), " none transparent")
	}
	source := doc.AttrValue(b.Node, "src")
	kind := source[:min(len(source), 200)]
	return b.Node.DataAtom == atom.Img && source != "" && !strings.Contains(kind, "gif") && !strings.Contains(kind, ".png") && !strings.Contains(kind, ".svg")
}

// layersAt returns the ground of a text once the boxes under it are counted, and its hiding if one covers it.
// If the text shows on its own ground, only solid boxes can change that. The result lasts until the next call.
func (p *painter) layersAt(c *inkCheck, shows bool) (*ground, *Hiding) {
	t, g := c.text, c.ground
	if g.leftBy(t) {
		g = g.outer
	}
	if c.shift == nil && !p.layers.displaced {
		return g, nil
	}
	layers := p.layers.bands[band((t.area[top]+t.area[bottom])/2)]
	if !p.spend(len(layers) / 8) {
		return g, nil
	}
	for _, layer := range layers {
		if layer.shift == c.shift || shows && !layer.solid || layer.shown.gap(t.area) >= 0 || !p.spend(4+len(layer.background.stops)) {
			continue
		}
		full := layer.solid && layer.shown.contains(t.area)
		switch {
		case shows && !full:
		case p.above(layer.Box, t.Box):
			if full && t.Hiding == nil && layer.placedWith(c) {
				return g, p.ask(coveredBox(t.Box, layer.Box), Covered, layer.certainty())
			}
		case !layer.Holds(t.Box) && (c.ground.owner == nil || c.ground.owner.Holds(layer.Box) || p.above(layer.Box, c.ground.owner)):
			over := *g
			if over.paint(&layer.background, layer.tint); !full || !layer.placedWith(c) {
				over.widen(g)
			}
			p.layered, g = over, &p.layered
		}
	}
	return g, nil
}

// placedWith reports whether a box and a text are placed against the same thing, so that the estimate of their overlap can be trusted.
func (l *paintedBox) placedWith(c *inkCheck) bool {
	b := c.text.Box
	if l.style.position == fixed { // the page scrolls out from under it, and one that fills the screen is there to be dismissed
		return c.shift != nil && c.shift.style.position == fixed && !l.shown.contains(screen) && !b.rough
	}
	if l.anchor != nil && l.anchor.Holds(b) && l.shown.contains(l.anchor.area) && l.displaced {
		return true
	}
	near := l.anchor == nil || l.anchor.Holds(b) || c.anchor != nil && c.anchor.Holds(l.Box)
	return near && !l.rough && !b.rough
}

// certainty is Plain for a bare sheet of colour that is stretched over a small box.
func (l *paintedBox) certainty() Certainty {
	if l.Chars == 0 && !l.Media && !l.background.picture && l.style.outOfFlow() && !l.style.transitions &&
		l.anchor != nil && l.anchor.area.size(y) < css.ScreenHeight/2 && l.shown.contains(l.anchor.area) && l.anchor.first.next.isLast() {
		return Plain
	}
	return Estimated
}

func (b *Box) isLast() bool { return b == nil || b.next == nil }

// coveredBox returns the outermost box around a text that does not hold its cover too, or the text's own.
func coveredBox(b, cover *Box) *Box {
	for b.Up != nil && !b.Up.Holds(cover) && !b.Holds(cover) {
		b = b.Up
	}
	return b
}

// level is a place in the painting order of a stacking context.
type level struct {
	z     int32
	phase uint8
}

// The phases of painting, for one z-index.
const (
	blockPhase = iota
	textPhase
	positionedPhase
)

// above reports whether a box's background is painted after the text of another.
func (p *painter) above(cover, text *Box) bool {
	coverLevel, textLevel := level{phase: blockPhase}, level{phase: textPhase}
	common := cover
	for ; !common.Holds(text) && p.spend(1); common = common.Up {
		coverLevel.lift(common)
	}
	for b := text; b != common && b != nil && p.spend(1); b = b.Up {
		textLevel.lift(b)
	}
	switch {
	case common == cover: // text sinks below an ancestor that does not hold it in a stacking context
		return textLevel.z < 0 && !cover.stacks() && cover.Node.DataAtom != atom.Body
	case coverLevel.z != textLevel.z:
		return coverLevel.z > textLevel.z
	case coverLevel.phase != textLevel.phase:
		return coverLevel.phase > textLevel.phase
	}
	return cover.Serial > text.Serial
}

// lift takes in one more box on the way up to the common ancestor.
func (l *level) lift(b *Box) {
	switch s := b.style; {
	case b.isDrawn():
		*l = level{phase: textPhase}
	case b.hasZIndex():
		*l = level{s.zIndex, positionedPhase}
	case b.stacks():
		*l = level{phase: positionedPhase}
	case s.position != static:
		l.phase = positionedPhase
	case s.display < blockFlow || b.Up != nil && b.Up.style.display.arranges():
		l.phase = max(l.phase, textPhase)
	}
}

func (b *Box) hasZIndex() bool {
	return b.style.stacked && (b.style.position != static || b.Up != nil && b.Up.style.display.arranges())
}

// stacks reports whether a box makes a stacking context.
func (b *Box) stacks() bool {
	s, e := b.style, b.style.effects
	return b.hasZIndex() || s.opacity < 1 || s.isolated || s.containsPaint || s.position == fixed || s.position == sticky ||
		e.steps != nil || e.filtered || e.blend != "" || e.clipPath.set
}
