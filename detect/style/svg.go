package style

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

// viewBox returns the transform from a drawing's own coordinates to its box. Without both sizes the
// box is a guess, so the drawing is taken to fit it at a legible scale.
func viewBox(b *Box, width, height float32) (m matrix, known bool) {
	fields := css.Fields(doc.AttrValue(b.Node, "viewBox"))
	_, hasHeight := attributeLength(b, "height")
	hasHeight = hasHeight || b.style.size[y].set
	if len(fields) != 4 {
		return identity, true
	}
	var n [4]float32
	for i, field := range fields {
		value, _ := strconv.ParseFloat(field, 32)
		n[i] = float32(value)
	}
	if !(n[2] > 0 && n[3] > 0) {
		return identity, false
	}
	scale := width / n[2]
	if hasHeight {
		scale = min(scale, height/n[3])
	}
	return matrix{scale, 0, 0, scale, 0, 0}.times(translation(-n[0], -n[1])), hasHeight
}

// layOutDrawing places the text and rectangles of an SVG, all in the coordinates of the drawing.
func (p *Page) layOutDrawing(b *Box, width, height float32) {
	if m, _ := viewBox(b, width, height); m[0] > 0 {
		width, height = width/m[0], height/m[0]
	}
	p.drawChildren(b, [2]float32{width, height}, new([2]float32))
}

func (p *Page) drawChildren(b *Box, viewport [2]float32, pen *[2]float32) {
	next := b.TextFrom
	for child := b.first; ; child = child.next {
		end := b.TextTo
		if child != nil {
			end = child.TextFrom
		}
		for style := b.style.text; next < end; next++ {
			t := &p.Texts[next]
			width := float32(t.chars) * style.advance()
			if t.area = (rect{pen[x], pen[y] - style.fontSize*0.7, pen[x] + width, pen[y] + style.fontSize*0.1}); style.anchored {
				t.area[left] -= width
			}
			pen[x] += width
		}
		if child == nil {
			return
		}
		if next = child.TextTo; !child.unstyled && child.Node != nil {
			p.draw(child, viewport, pen)
		}
	}
}

func (p *Page) draw(b *Box, viewport [2]float32, pen *[2]float32) {
	measure := func(name string, axis int) (float32, bool) {
		l, ok := attributeLength(b, name)
		return l.of(viewport[axis]), ok
	}
	if b.Node.Data != "tspan" && b.Node.Data != "a" {
		*pen = [2]float32{}
	}
	for axis, name := range [2]string{"x", "y"} {
		if at, ok := measure(name, axis); ok {
			pen[axis] = at
		}
		shift, _ := measure("d"+name, axis)
		pen[axis] += shift
	}
	width, _ := measure("width", x)
	height, _ := measure("height", y)
	if doc.AttrValue(b.Node, "dominant-baseline") != "" || doc.AttrValue(b.Node, "alignment-baseline") != "" {
		pen[y] += b.style.text.fontSize / 2
	}
	b.displaced, b.rough = true, b.Node.Data == "textPath" || b.Node.Data == "svg" || b.Node.Data == "foreignObject"
	if b.Node.Data == "foreignObject" {
		p.flowChildren(b, &flow{left: pen[x], x: pen[x], y: pen[y], width: width, height: height, extent: nowhere})
	} else {
		p.drawChildren(b, viewport, pen)
	}
	b.area = rect{pen[x], pen[y], pen[x] + width, pen[y] + height}
}

// isDrawn reports whether a box is inside an SVG, and so in the drawing's coordinates.
func (b *Box) isDrawn() bool {
	return b.Node != nil && b.Node.Namespace == "svg" && b.Up.Node.Namespace == "svg"
}

// showsSVGText reports whether the text directly inside an SVG element is drawn.
func (b *Box) showsSVGText() bool {
	switch b.Node.Data {
	case "text", "foreignObject":
		return true
	case "tspan", "textPath", "a":
		return b.Up.Node.Data != "foreignObject" && b.Up.showsSVGText()
	}
	return false
}

// isShape reports whether an SVG element paints something whose outline is not worked out.
func (b *Box) isShape() bool {
	return isOneOf(b.Node.Data, "path circle ellipse polygon polyline image use")
}

// isDefinition reports whether an SVG element is never drawn where it stands.
func (b *Box) isDefinition() bool {
	if b.Up.Node.Data == "switch" && b.Prev != nil && doc.AttrValue(b.Prev.Node, "systemLanguage") == "" {
		return true
	}
	if languages, ok := doc.Attr(b.Node, "systemLanguage"); ok && !strings.Contains(languages, "en") {
		return true
	}
	if b.Node.Data == "foreignObject" {
		return b.area.size(x) == 0 && b.style.winner(pOverflowX) == nil && !b.style.size[x].set
	}
	return !b.isShape() && !isOneOf(b.Node.Data, "g a svg switch text tspan textPath rect")
}

// isEmptyClip reports whether the clipPath element with a lower-case id lets nothing through.
func (p *painter) isEmptyClip(id string) bool {
	if p.emptyClips == nil {
		p.emptyClips = map[string]bool{}
		for n := range p.Boxes[0].Node.Descendants() {
			if n.Type == html.ElementNode && n.Data == "clipPath" {
				p.emptyClips[strings.ToLower(doc.AttrValue(n, "id"))] = !hasShape(n)
			}
		}
	}
	return p.emptyClips[id]
}

func hasShape(parent *html.Node) bool {
	for n := range parent.ChildNodes() {
		isZero := func(name string) bool { return strings.Trim(doc.AttrValue(n, name), "0.") == "" }
		if n.Type == html.ElementNode && (n.Data != "rect" || !isZero("width") && !isZero("height")) && (n.Data != "circle" || !isZero("r")) {
			return true
		}
	}
	return false
}
