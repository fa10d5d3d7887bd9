package style

import (
	"context"
	"strings"

	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

const (
	minFontSize = 4.5  // pixels; smaller letters are not five rows high
	maxBlur     = 0.22 // of the font size
	sliver      = 3    // pixels; a box this small shows nothing
	overhang    = 100  // pixels that a box may stick out to the left of the page by design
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
	own     rect    // the clipper's own part of the clip
	rough   bool    // the anchor's place is
	// The doubts of the view at the clipper and at the anchor.
	clipDoubts, anchorDoubts int16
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
	doubts  int16 // counts the boxes so far whose place in their parent is a guess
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
	if len(p.Boxes) == 0 || p.Boxes[0].skipped {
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
	if b.skipped || b.unstyled && b.Chars == 0 {
		return
	}
	v := *outer
	if t := removal(b); t != "" {
		if p.hide(b, &v, t) || b.unstyled {
			return
		}
		p.unfold(&v)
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
	if b.Chars > 0 && (isReplaced(b.Node) || s.replaced) {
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
	if b.Chars > 0 && (isShutDetails(b) || b.sealed && b.Node.DataAtom == atom.Details) {
		summary = b.first
		for summary != nil && (summary.Node == nil || summary.Node.DataAtom != atom.Summary) {
			summary = summary.next
		}
		folded := *v
		inside = &folded
		p.unfold(inside)
		switch {
		case summary != nil && !summary.unstyled && summary.style.display == none:
			if p.hide(b, inside, NotRendered) {
				return
			}
		case b.sealed && !isShutDetails(b):
			folded.veil = p.ask(b, NotRendered, Plain)
		default:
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

// unfold gives the view inside something that has been opened, which makes room for it in a place that is not known.
func (p *painter) unfold(v *view) {
	open := p.regionStore.copy(*v.regions)
	for i := range open {
		if open[i].shut == nil {
			open[i].clip, open[i].clipper = open[i].page, nil
		}
	}
	v.regions, v.rough, v.doubts = open, true, v.doubts+1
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
	if p.Unread == 0 || s.outOfFlow() { // nothing else can be a plain cover
		p.addLayer(b, v)
	}
	if v.veil == nil {
		v.ground = p.groundIn(b, v.ground)
	}
	return false
}
