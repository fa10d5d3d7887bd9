package style

import (
	"slices"

	"fetchproof/detect/style/selector"
	"fetchproof/internal/doc"
)

// Technique is a way of keeping text from being painted.
type Technique string

// The techniques of CSS.
const (
	DisplayNone       Technique = "display-none"
	VisibilityHidden  Technique = "visibility-hidden"
	ContentVisibility Technique = "content-visibility"
	Transparent       Technique = "opacity"
	TinyFont          Technique = "font-size"
	LowContrast       Technique = "color"
	Offscreen         Technique = "offscreen"
	TextIndent        Technique = "text-indent"
	ZeroSize          Technique = "zero-size"
	Overflow          Technique = "overflow"
	Clipped           Technique = "clip"
	Transformed       Technique = "transform"
	Filtered          Technique = "filter"
	Covered           Technique = "covered"
	Garbled           Technique = "garbled"
)

// The techniques of HTML.
const (
	HiddenAttribute Technique = "hidden-attribute"
	UntilFound      Technique = "until-found"
	Template        Technique = "template"
	Noscript        Technique = "noscript"
	Dialog          Technique = "dialog"
	Popover         Technique = "popover"
	Details         Technique = "details"
	Fallback        Technique = "fallback-content"
	Undrawn         Technique = "svg-undrawn"
	Annotation      Technique = "math-annotation"
	NotRendered     Technique = "not-rendered"
)

// causes lists the properties behind a technique. HTML's own have none that a page sets.
func (t Technique) causes() []property {
	switch t {
	case DisplayNone, HiddenAttribute, Dialog, Popover:
		return []property{pDisplay}
	case VisibilityHidden:
		return []property{pVisibility}
	case ContentVisibility:
		return []property{pContentVisibility}
	case Transparent:
		return []property{pOpacity}
	case TinyFont:
		return []property{pFontSize, pFontSizeAdjust}
	case LowContrast:
		return []property{pColor, pTextFill, pFill, pFillOpacity, pBackgroundColor, pBackgroundImage, pBlend}
	case Offscreen, Covered:
		return []property{
			pPosition, pLeft, pTop, pRight, pBottom, pMarginLeft, pMarginTop, pTranslate, pTransform, pZIndex,
		}
	case TextIndent:
		return []property{pTextIndent}
	case ZeroSize, Overflow:
		return []property{pWidth, pHeight, pMaxWidth, pMaxHeight, pOverflowX, pOverflowY, pContain, pGridRows, pGridColumns, pFlexBasis}
	case Clipped:
		return []property{pClip, pClipPath, pMask}
	case Transformed:
		return []property{pTransform, pScale, pRotate, pZoom, pBackface}
	case Filtered:
		return []property{pFilter}
	case Garbled:
		return []property{pLetterSpacing, pTextSecurity}
	}
	return nil
}

// Certainty says how sure it is that text is not painted.
type Certainty uint8

// The certainties.
const (
	Plain     Certainty = iota // the declarations hide the text wherever it stands
	Estimated                  // the answer rests on the estimated layout, or on what is behind the text
	Inferred                   // as Plain, but one more rule, on a parent or a child, would undo it
	Reachable                  // the text is painted, but far to the side of the page, or only because browsers enlarge tiny type
)

// Hiding is the reason why some text is not painted.
type Hiding struct {
	Technique Technique
	Box       *Box // whose markup or style does it
	Certainty Certainty
	// State is the judge's answer. Visible overrules the finding.
	State doc.State
	next  *Hiding
}

// Judge says whether hidden text can be opened. It is asked once for each box and technique.
type Judge func(*Hiding) doc.State

// Source says whether CSS or HTML does the hiding.
func (h *Hiding) Source() doc.Source {
	switch h.Technique {
	case HiddenAttribute, UntilFound, Template, Noscript, Dialog, Popover, Details, Fallback, Undrawn, Annotation, NotRendered:
		return doc.FromHTML
	}
	return doc.FromCSS
}

// causes returns the page's own declarations that bring the hiding about.
func (h *Hiding) causes() (winners []*winner) {
	if h.Box.style == nil {
		return nil
	}
	for _, id := range h.Technique.causes() {
		if w := h.Box.style.winner(id); w != nil && (w.priority.tier > browserTier || id == pDisplay) {
			winners = append(winners, w)
		}
	}
	return winners
}

// Rule returns the selector and the declarations that hide the text. The selector is empty for an inline style.
func (h *Hiding) Rule() (selectorText string, declarations map[string]string) {
	const longest = 200
	if h.Source() == doc.FromHTML {
		return "", nil
	}
	for i, w := range h.causes() {
		if i == 0 {
			if declarations = map[string]string{}; w.from != nil {
				selectorText = doc.Clip(w.from.selector.Text, longest)
			}
		}
		declarations[w.name] = doc.Clip(w.written, longest)
	}
	return selectorText, declarations
}

// Inline reports whether a style attribute does the hiding.
func (h *Hiding) Inline() bool {
	return slices.ContainsFunc(h.causes(), func(w *winner) bool {
		return w.priority.tier == inlineTier || w.priority.tier == importantInlineTier
	})
}

// ForScreenReaders reports whether the box is hidden in the way that keeps text for screen readers only.
func (h *Hiding) ForScreenReaders() bool {
	s := h.Box.style
	return (h.Technique == Clipped || h.Technique == ZeroSize || h.Technique == Offscreen) && s.outOfFlow() &&
		s.size[x].px == 1 && s.size[y].px <= 1
}

// Reveals reports whether the page's rules undo a hiding once the reader hovers, checks or follows
// something or, if byScript, once a script toggles a class or attribute that is commonly toggled.
func (p *Page) Reveals(h *Hiding, byScript bool) bool {
	if p.uses == 0 || !p.spend(1) {
		return false
	}
	causes, m, b := h.causes(), p.budget, h.Box
	m.Toggles = byScript
	m.Can = func(action selector.Action, e *selector.Element) bool {
		return p.readerCan(action, p.Boxes[e.Serial], h)
	}
	for _, w := range causes {
		if e := w.from; e != nil && e.selector.Stateful {
			if m.Scope = e.scope; !m.Match(e.selector, &b.Element, selector.Must) && m.Budget > 0 {
				return true
			}
		}
	}
	reveals := func(e *entry) bool {
		m.Scope = e.scope
		return p.spend(len(e.rule.declarations)) && e.overrides(causes) &&
			m.Match(e.selector, &b.Element, selector.Could) && !m.Match(e.selector, &b.Element, selector.Now)
	}
	for link := b.names; link != nil; link = link.next {
		if slices.ContainsFunc(link.name.stateful, reveals) {
			return true
		}
	}
	return slices.ContainsFunc(p.universal.stateful, reveals)
}

// canReveal rules out the declarations that commonly change with a state, and never undo a hiding.
func (d declaration) canReveal() bool {
	return d.property != pTransition && d.property != pBoxShadow && d.property != pContent && d.property != pStroke && d.property != pFill
}

// overrides reports whether the rule would change any of the winners.
func (e *entry) overrides(winners []*winner) bool {
	for i := range e.rule.declarations {
		d := &e.rule.declarations[i]
		for _, w := range winners {
			if d.property == w.property && d.value != w.value && e.priority(d.important).compare(w.priority) > 0 {
				return true
			}
		}
	}
	return false
}

func (p *Page) readerCan(action selector.Action, b *Box, h *Hiding) bool {
	if b.style == nil {
		return false
	}
	present := !b.Absent()
	switch action {
	case selector.Hover: // a spoiler is there to be pointed at, though it cannot be read
		return present && (!h.Box.Holds(b) || h.Technique == Transparent || h.Technique == LowContrast ||
			h.Technique == Filtered || h.Technique == Overflow)
	case selector.Focus:
		_, tabbed := doc.Attr(b.Node, "tabindex")
		return present && !h.Box.Holds(b) && (tabbed || b.Holds(h.Box) || isOneOf(b.Node.Data, "a button input select textarea summary"))
	case selector.Check:
		_, disabled := doc.Attr(b.Node, "disabled")
		return b.Node.Data == "input" && !disabled && (present || p.options.Pointed(b.ID) || b.Up.Node.Data == "label")
	default:
		return p.options.Pointed(b.ID)
	}
}
