package style

import (
	"golang.org/x/net/html/atom"
)

// While a sheet is unread, only a Plain hiding can be trusted. A part of the page in and
// around which nothing can hide text plainly is then neither laid out nor painted.

// isCalm reports whether a style has nothing that could hide text plainly.
func (c *computed) isCalm() bool {
	t := c.text
	if c.display == none || c.skipsContent || c.opacity < 1 || c.effects != &noEffects || c.zoom != 1 || c.position == fixed ||
		c.maskedOut || c.replaced || c.oneSided || c.containsSize || c.noTracks != [2]bool{} ||
		t.invisible || t.fontSize < minFontSize || t.shrunk || t.masked || t.indent.of(100) != 0 || t.color.A < minContrast {
		return false
	}
	for side := range 4 {
		if abs(c.inset[side].of(1000)) > overhang || c.margin[side].of(1000) < -overhang {
			return false
		}
	}
	for axis := range 2 {
		if c.size[axis].isSliver() || c.maxSize[axis].isSliver() {
			return false
		}
	}
	bg := &c.background
	own := ground{low: bg.color.RGB, high: bg.color.RGB, tint: untinted}
	return len(bg.stops) == 0 && (bg.color.A == 0 || bg.color.A == 1 && own.contrast(t.color) >= 2*minContrast)
}

// isCalm reports whether neither an element's style nor its tag could hide text plainly.
func (b *Box) isCalm() bool {
	if b.unstyled {
		return b.Chars == 0
	}
	tag := b.Node.DataAtom
	return b.style.calm && b.firstLine == nil &&
		(b.Chars == 0 || tag != atom.Noscript && tag != atom.Details && b.Node.Namespace == "" && !b.isAtom())
}

// keepCovered takes back the skipping of a small box that has two children at most, one of which could be a plain cover.
func (p *Page) keepCovered(b *Box) {
	const maxBoxesUnderCover = 64
	if b.Chars == 0 || b.style.position == static || !b.first.next.isLast() || b.end-b.Serial > maxBoxesUnderCover {
		return
	}
	for child := b.first; child != nil; child = child.next {
		if child.Chars == 0 && !child.unstyled && child.style.outOfFlow() {
			for _, inner := range p.Boxes[b.Serial:b.end] {
				inner.skipped = false
			}
		}
	}
}

func (l length) isSliver() bool { return l.set && l.percent == 0 && l.px < sliver }
