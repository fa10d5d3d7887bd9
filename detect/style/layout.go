package style

import (
	"math"
	"strings"

	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

// The layout is an estimate, made without fonts or images. Blocks stack and text
// fills lines as in a browser. Flex and grid items, floats and table cells stack
// too, so that they never seem to overlap, and are marked rough.

// indefinite is a height that depends on the content.
const indefinite = -1

// flow is the cursor in a block's content.
type flow struct {
	left, width float32
	height      float32 // of the content box, or indefinite
	x, y        float32 // of the next piece of text, on the line whose top is y
	line        float32 // the height of that line; 0 if it is empty
	margin      float32 // below the last block, not yet added to y
	lifted      float32 // the margin of the first block, which passes to the parent
	open        bool    // nothing is placed yet, and margins pass through the top edge
	started     bool    // the first line is under way or over
	rough       bool
	adrift      bool // y is a guess
	extent      rect // of what was placed in the current inline box
}

var nowhere = rect{far, far, -far, -far}

func (f *flow) endLine() {
	f.y += f.line
	f.x, f.line = f.left, 0
}

// startLine makes ready to put something on the current line.
func (f *flow) startLine() {
	f.y += f.margin
	f.margin, f.open, f.started = 0, false, true
}

func collapse(a, b float32) float32 { return max(a, b, 0) + min(a, b, 0) }

func (p *Page) flowChildren(b *Box, f *flow) {
	next := b.TextFrom
	shut := isShutDetails(b)
	var cells gridCells
	for child := b.first; ; child = child.next {
		end := b.TextTo
		if child != nil {
			end = child.TextFrom
		}
		for ; next < end; next++ {
			f.placeText(&p.Texts[next])
		}
		if child == nil {
			cells.stretch(b)
			return
		}
		switch next = child.TextTo; {
		case child.unstyled:
		case child.skipped:
			f.y, f.adrift = f.y+float32(child.Chars)/4, true
		case child.style.display == none || shut && child.Node != nil && child.Node.DataAtom != atom.Summary:
			aside := *f
			p.flowBlock(child, &aside)
		case strings.Count(child.style.cell, "/") == 2 && (b.style.display == grid || b.style.display == inlineGrid):
			if cells == nil {
				cells = gridCells{}
			}
			p.flowIntoCell(child, f, cells)
		default:
			p.flowChild(child, f)
		}
	}
}

// gridCells holds the top and bottom of each grid cell that items are put in by name or number.
type gridCells map[string][2]float32

func (p *Page) flowIntoCell(b *Box, f *flow, cells gridCells) {
	below := f.y + f.margin
	cell, taken := cells[b.style.cell]
	if !taken {
		cell = [2]float32{below, below}
	}
	f.y, f.margin, b.displaced = cell[0], 0, taken
	p.flowChild(b, f)
	cell[1] = max(cell[1], f.y+f.margin)
	cells[b.style.cell], f.y, f.margin = cell, max(cell[1], below), 0
}

// stretch makes items without a height fill their cells.
func (cells gridCells) stretch(grid *Box) {
	for b := grid.first; b != nil && cells != nil; b = b.next {
		if !b.unstyled && !b.style.size[y].set {
			if cell, ok := cells[b.style.cell]; ok {
				b.area[bottom] = max(b.area[bottom], cell[1]-b.style.margin[bottom].px)
			}
		}
	}
}

func isShutDetails(b *Box) bool {
	if b.Node == nil || b.Node.DataAtom != atom.Details {
		return false
	}
	_, open := doc.Attr(b.Node, "open")
	return !open
}

func (p *Page) flowChild(b *Box, f *flow) {
	d := b.usedDisplay()
	switch {
	case b.style.outOfFlow() && d != contents: // laid out once its containing block is; this is its place in the flow
		b.area, b.adrift = rect{f.left, f.y + f.line + f.margin, f.left, f.y + f.line + f.margin}, f.adrift
	case d >= blockFlow:
		p.flowBlock(b, f)
	case b.Node != nil && b.Node.DataAtom == atom.Br:
		f.startLine()
		f.line = max(f.line, b.style.text.line())
		f.endLine()
	case b.isInline():
		outer := f.extent
		f.extent = nowhere
		if d == inline {
			f.x += b.style.margin[left].of(f.width) + b.style.padding[left].of(f.width)
			b.displaced = b.style.margin[left].of(f.width) < 0
		}
		p.flowChildren(b, f)
		if b.area = f.extent; b.area == nowhere {
			b.area = rect{f.x, f.y, f.x, f.y}
		}
		f.extent = outer.union(b.area)
	default:
		p.flowInlineBox(b, f)
	}
}

// isInline reports whether a box's children are in its parent's lines and frame.
func (b *Box) isInline() bool {
	d := b.usedDisplay()
	return d == contents || d == inline && !b.isAtom()
}

// isAtom reports whether an element is sized as a picture is.
func (b *Box) isAtom() bool {
	return b.Media && b.Node != nil && (isReplaced(b.Node) || b.Node.DataAtom == atom.Svg)
}

func (f *flow) placeText(t *Text) {
	style := t.Box.style.text
	first := !f.started
	f.startLine()
	width, line := float32(t.chars)*style.advance(), style.line()
	room, lines := f.left+f.width-f.x, float32(1)
	t.area = rect{f.x, f.y, f.x + width, 0}
	if style.pre {
		lines += float32(strings.Count(css.Trim(t.Node.Data), "\n"))
	}
	if f.x += width + style.advance(); width > room && !style.noWrap {
		column := max(f.width, 6*style.advance(), 1)
		more := float32(math.Ceil(float64((width - max(room, 0)) / column)))
		lines += more
		t.area[left], t.area[right] = min(t.area[left], f.left), f.left+column
		f.x = f.left + max(0, width-max(room, 0)-(more-1)*column)
	} else if spare := room - width; style.rightToLeft && (spare < 0 || first && style.indent.set) {
		t.area = rect{f.left + spare, 0, f.left + room, 0}
	} else if spare > 0 && (style.ragged || style.rightToLeft || f.rough) {
		t.area[right] += spare
	}
	if lines > 1 {
		t.area[left] = min(t.area[left], f.left)
	}
	t.oneLine, t.adrift = first && lines == 1, f.adrift || f.rough
	glyph := style.fontSize * 0.8
	t.area[top] = f.y + (line-glyph)/2
	t.area[bottom] = t.area[top] + (lines-1)*line + glyph
	f.y += (lines - 1) * line
	f.line = max(f.line, line, 0.001)
	f.extent = f.extent.union(t.area)
}

func (p *Page) flowBlock(b *Box, f *flow) {
	f.endLine()
	s := b.style
	ml, mr := s.margin[left].of(f.width), s.margin[right].of(f.width)
	if b.rough = f.rough || s.floats; b.rough && ml < 0 && ml >= -f.width { // it moves back over its neighbours, which stand above it here
		ml = 0
	}
	above, below := p.layOut(b, f.width, f.height, f.width-ml-mr, indefinite, s.floats)
	width, height := b.area[right], b.area[bottom]
	if w := s.winner(pMarginLeft); width < f.width && w != nil && !s.margin[left].set {
		if ml = f.width - width; s.winner(pMarginRight) != nil && !s.margin[right].set {
			ml /= 2
		}
	}
	b.displaced = b.displaced || ml < 0 || above < 0 || below < 0 || height == 0 && b.Chars > 0
	if f.open {
		f.lifted = collapse(f.lifted, above)
	} else {
		f.y += collapse(f.margin, above)
	}
	b.area = b.area.moved(f.left+ml, f.y)
	f.y += height
	b.adrift, f.adrift = f.adrift, f.adrift || b.rough || b.guessed
	f.margin, f.open, f.started = below, false, true
	f.extent = f.extent.union(b.area)
}

func (p *Page) flowInlineBox(b *Box, f *flow) {
	f.startLine()
	above, below := p.layOut(b, f.width, f.height, f.width, indefinite, true)
	ml := b.style.margin[left].of(f.width)
	if f.line > 0 && f.x+ml+b.area[right] > f.left+f.width && !b.Up.style.text.noWrap {
		f.endLine()
	}
	b.rough = f.rough || b.Up.style.text.ragged
	b.displaced = ml < 0 || above < 0
	b.adrift, f.adrift = f.adrift, f.adrift || b.guessed
	f.line = max(f.line, above+b.area[bottom]+below, b.Up.style.text.line())
	b.area = b.area.moved(f.x+ml, f.y+above)
	f.x, f.extent = b.area[right]+b.style.margin[right].of(f.width), f.extent.union(b.area)
}

// layOut sizes a box and places all that is in it. The box ends up at the origin. Percentages refer to width and
// height; room and stretch are the sizes that auto gives. It returns the margins above and below.
func (p *Page) layOut(b *Box, width, height, room, stretch float32, shrinks bool) (above, below float32) {
	s, d := b.style, b.usedDisplay()
	var pad [4]float32
	for side := range pad {
		pad[side] = s.padding[side].of(width)
	}
	padding := [2]float32{pad[left] + pad[right], pad[top] + pad[bottom]}
	natural := [2]float32{room - padding[x], indefinite}
	switch {
	case b.isAtom():
		natural, b.guessed = naturalSize(b, width), !s.size[y].set && doc.AttrValue(b.Node, "height") == ""
	case shrinks && !b.Media && !s.text.vertical:
		text := float32(b.Chars)*max(s.text.advance(), 8)*1.15 + max(0, s.text.indent.px)
		if natural[x] = min(natural[x], text); s.text.noWrap {
			natural[x] = text
		}
		natural[x] = max(natural[x], min(text, 60))
	}
	if stretch != indefinite {
		natural[y] = stretch - padding[y]
	}
	inner := b.constrain(x, natural[x], width, padding[x])
	if s.aspect > 0 {
		natural[y] = inner / s.aspect
	}
	if s.containsSize || s.noTracks[y] && d.arranges() {
		natural[y] = s.intrinsic
	}
	f := flow{left: pad[left], width: inner, y: pad[top], extent: nowhere}
	f.x, f.height = f.left+s.text.indent.of(inner), b.constrain(y, natural[y], height, padding[y])
	f.rough = d == tableRow || d == table || d.arranges() && !b.hasOneCell() || s.text.vertical || s.hasColumns
	passes := d == blockFlow && s.overflow[y] == spills && !s.outOfFlow() && !s.floats && !s.containsPaint && b.Up != nil && !b.Up.style.display.arranges()
	f.open = passes && pad[top] == 0
	if b.Node != nil && b.Node.DataAtom == atom.Svg {
		p.layOutDrawing(b, inner, f.height)
	} else {
		p.flowChildren(b, &f)
	}
	f.endLine()
	above, below = collapse(s.margin[top].of(width), f.lifted), s.margin[bottom].of(width)
	if passes && pad[bottom] == 0 && f.height == indefinite {
		below, f.margin = collapse(below, f.margin), 0
	}
	if f.height == indefinite {
		b.guessed = b.guessed || f.adrift
		f.height = b.constrain(y, max(0, f.y+f.margin-pad[top]), height, padding[y])
	}
	b.area = rect{0, 0, inner + padding[x], f.height + padding[y]}
	return above, below
}

// hasOneCell reports whether all of a flex or grid container's items start at its corner.
func (b *Box) hasOneCell() bool {
	for child := b.first; child != nil; child = child.next {
		if child != b.first && (child.unstyled || b.first.unstyled || child.style.cell == "" || child.style.cell != b.first.style.cell) {
			return false
		}
	}
	return b.style.display != flex && b.style.display != inlineFlex
}

// constrain returns the size of a content box on one axis. Natural is its size under auto, and whole what percentages refer to.
func (b *Box) constrain(axis int, natural, whole, padding float32) float32 {
	s := b.style
	resolve := func(l length) (float32, bool) {
		size := l.of(whole)
		if s.borderBox {
			size -= padding
		}
		return max(0, size), l.set && (!l.relative || whole != indefinite)
	}
	wanted, size := s.size[axis], natural
	if up := b.Up; up != nil && !s.outOfFlow() && up.style.display.arranges() {
		switch isGrid := up.style.display == grid || up.style.display == inlineGrid; {
		case isGrid && up.style.noTracks[axis] && s.overflow[axis] != spills:
			wanted = length{set: true}
		case isGrid || up.style.column != (axis == y):
		case s.grows:
			wanted = length{}
		case s.basis.set && s.overflow[axis] != spills && (axis == x || s.basis.px > 0):
			wanted = s.basis
		}
	}
	if declared, ok := resolve(wanted); ok && s.display < table {
		size = declared
	}
	if size == indefinite && axis == y {
		return indefinite
	}
	if most, ok := resolve(s.maxSize[axis]); ok && (s.display < table || axis == x && most > 0) {
		size = min(size, most)
	}
	least, ok := resolve(s.minSize[axis])
	if !ok && s.minSize[axis].set {
		least = css.ScreenHeight
	}
	return max(size, least, 0)
}

// naturalSize is the size of a picture by its attributes, or a guess.
func naturalSize(b *Box, room float32) [2]float32 {
	size := [2]float32{300, 150}
	if b.Node.DataAtom == atom.Svg {
		size[x] = room
	}
	for axis, name := range [2]string{"width", "height"} {
		if l, ok := attributeLength(b, name); ok && (l.percent == 0 || axis == x) {
			size[axis] = max(0, l.of(room))
		}
	}
	return size
}

func attributeLength(b *Box, name string) (length, bool) {
	value := css.Trim(doc.AttrValue(b.Node, name))
	value, _, _ = strings.Cut(value, " ")
	s := styling{font: css.Font{Em: float64(b.style.text.fontSize), Rem: 16}, unitless: true}
	return s.length(value)
}

// layOutPositioned lays out an absolute or fixed box in its containing block, which is given in the frame of the box's parent.
func (p *Page) layOutPositioned(b *Box, block rect) {
	s, flowed := b.style, b.area
	width, height := block.size(x), block.size(y)
	var start, room [2]float32
	for axis := range 2 {
		size := block.size(axis)
		if start[axis] = flowed[axis]; s.inset[axis].set {
			start[axis] = block[axis] + s.inset[axis].of(size)
		} else if s.inset[axis+2].set || s.position == fixed {
			start[axis] = block[axis]
		}
		room[axis] = block[axis+2] - s.inset[axis+2].of(size) - start[axis] - s.margin[axis].of(width) - s.margin[axis+2].of(width)
	}
	stretch := float32(indefinite)
	if s.inset[top].set && s.inset[bottom].set && !b.isAtom() {
		stretch = max(0, room[y])
	}
	p.layOut(b, width, height, max(0, room[x]), stretch, !s.inset[left].set || !s.inset[right].set)
	for axis := range 2 {
		if start[axis] += s.margin[axis].of(width); !s.inset[axis].set && s.inset[axis+2].set {
			start[axis] += room[axis] - b.area.size(axis)
		}
	}
	b.area, b.displaced = b.area.moved(start[x], start[y]), true
}
