package style

import (
	"context"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/detect/style/selector"
	"fetchproof/internal/doc"
)

const (
	maxBoxes    = 500_000
	maxDepth    = 1024
	baseSteps   = 20_000_000 // of matching and computing styles, for any page
	stepsPerBox = 100
)

// Options is what a page's styles depend on besides its tree.
type Options struct {
	Load    Loader
	Scripts bool // the page has some
	// Shadows holds the hosts whose children are a shadow tree, and Slotted maps
	// each element that was moved into such a tree to its host.
	Shadows map[*html.Node]bool
	Slotted map[*html.Node]*html.Node
	// Pointed reports whether a link, label or button leads to the element with an id.
	Pointed func(id string) bool
}

// Page is a tree with its styles computed.
type Page struct {
	Boxes  []*Box   // in page order, the root first
	Texts  []Text   // each text node that is not blank, in page order
	Unread int      // sheets that apply and could not be had
	Limits []string // each budget that ran out

	*memory
	index
	cascade
	options Options
	budget  *selector.Matcher
	quirks  bool // there is no doctype, so lengths need no unit
	dark    bool // a meta element asks for the dark scheme only
}

// Box is an element, or a box that ::before or ::after generates.
type Box struct {
	selector.Element
	Up *Box
	// TextFrom and TextTo are the range of Page.Texts that is inside the box.
	TextFrom, TextTo int32
	Chars            int32 // roughly the characters of those texts
	Media            bool  // it is or holds an image or other embedded content
	// Hiding says why nothing in the box is painted, if the cause is in the box itself and holds for images too.
	Hiding *Hiding

	unstyled    bool // a browser makes no box for it, whatever its styles
	skipped     bool // it is calm, as is all in and around it, and a sheet is unread
	displaced   bool // it may stand over or under other boxes
	rough       bool // the estimate of its place may be far out
	sealed      bool // it is a details element whose content is hidden even when open
	adrift      bool // it comes after something whose height is a guess
	guessed     bool // its own height is
	first, next *Box
	end         int32 // the serial after the last box inside it
	names       *nameLink
	style       *computed
	firstLine   *computed
	area        rect // the border box: first in the frame of Up, then on the page
	judged      *Hiding
}

// Text is a text node.
type Text struct {
	Node *html.Node
	Box  *Box
	// Hiding is nil if the text is painted.
	Hiding *Hiding

	chars   int32
	area    rect
	oneLine bool
	adrift  bool
}

// Compute loads a page's sheets and works out the style of each element. The caller releases the page.
func Compute(ctx context.Context, tree *doc.Tree, options Options) (*Page, error) {
	m := memories.Get().(*memory)
	p := &Page{memory: m, Boxes: m.boxList, Texts: m.textList, options: options, quirks: true}
	b := builder{Page: p, ctx: ctx, hosts: map[*html.Node]*Box{}}
	b.library = &library{load: options.Load, base: tree.Base, inline: map[string]*Sheet{}, loaded: map[string]*Sheet{}}
	for n := range tree.Root.ChildNodes() {
		if n.Type == html.DoctypeNode {
			p.quirks = false
		} else if n.Type == html.ElementNode && len(p.Boxes) == 0 {
			b.element(n, nil, nil, 0)
		}
	}
	b.library.pending.Wait()
	p.Unread = b.library.unread
	p.budget = selector.NewMatcher(baseSteps + stepsPerBox*len(p.Boxes))
	p.budget.Scripts = options.Scripts
	p.indexRules(ctx, b.library)
	if len(p.Boxes) > 0 {
		p.cascade = newCascade(p.dark)
		p.styleTree(ctx, p.Boxes[0], nil, p.Unread > 0)
	}
	p.spend(0)
	return p, ctx.Err()
}

func (p *Page) limit(what string) {
	if !slices.Contains(p.Limits, what) {
		p.Limits = append(p.Limits, what)
	}
}

// spend takes steps from the page's budget, and reports whether there were enough.
func (p *Page) spend(steps int) bool {
	if p.budget.Budget -= steps; p.budget.Budget <= 0 {
		p.limit("the styles take too long to apply")
	}
	return p.budget.Budget > 0
}

// builder makes a box for each element, and finds the page's sheets.
type builder struct {
	*Page
	ctx     context.Context
	library *library
	hosts   map[*html.Node]*Box
	// How many of each stand around the current node.
	templates, drawings int
}

func (p *builder) element(n *html.Node, up *Box, host *selector.Element, depth int) *Box {
	b := p.boxStore.next()
	b.Node, b.Up, b.Host, b.Serial, b.TextFrom = n, up, host, int32(len(p.Boxes)), int32(len(p.Texts))
	p.Boxes = push(p.Boxes, b)
	b.ID = doc.AttrValue(n, "id")
	if up != nil {
		b.unstyled = up.unstyled
		parent := up
		if owner := p.options.Slotted[n]; owner != nil && p.hosts[owner] != nil {
			parent = p.hosts[owner]
			b.Host = parent.Host
		}
		if up.Node.DataAtom != atom.Template || parent != up {
			parent.Append(&b.Element)
		}
	}
	if host = b.Host; p.options.Shadows[n] {
		host, p.hosts[n] = &b.Element, b
	}
	switch n.DataAtom {
	case atom.Head, atom.Style, atom.Link, atom.Meta, atom.Script:
		b.unstyled = true
		p.findSheets(n, b.Host)
	case atom.Template:
		b.unstyled = true
		p.templates++
		p.children(b, host, depth)
		p.templates--
	case atom.Svg:
		if b.Media = true; p.drawings > 0 || hasText(n) {
			p.drawings++
			p.children(b, host, depth)
			p.drawings--
		}
	default:
		b.Media = isReplaced(n)
		p.children(b, host, depth)
	}
	b.TextTo, b.end = int32(len(p.Texts)), int32(len(p.Boxes))
	return b
}

func (p *builder) children(b *Box, host *selector.Element, depth int) {
	link := &b.first
	for n := b.Node.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			if chars := countChars(n.Data); chars > 0 {
				p.Texts = push(p.Texts, Text{Node: n, Box: b, chars: chars})
				b.Chars += chars
			}
		case html.ElementNode:
			if len(p.Boxes) >= maxBoxes || depth >= maxDepth {
				p.limit("the page has too many elements, or nests too deep, to apply styles to them all")
				return
			}
			child := p.element(n, b, host, depth+1)
			b.Chars, b.Media = b.Chars+child.Chars, b.Media || child.Media
			*link, link = child, &child.next
		}
	}
}

func (p *builder) findSheets(n *html.Node, host *selector.Element) {
	switch {
	case p.templates > 0:
	case n.DataAtom == atom.Style || n.DataAtom == atom.Link:
		p.library.add(p.ctx, n, host)
	case n.DataAtom == atom.Meta && strings.EqualFold(doc.AttrValue(n, "name"), "color-scheme"):
		p.dark = isDarkOnly(strings.ToLower(doc.AttrValue(n, "content")))
	case n.DataAtom == atom.Head:
		for child := range n.ChildNodes() {
			p.findSheets(child, host)
		}
	}
}

// hasText reports whether a drawing has any text, a sheet's included.
func hasText(n *html.Node) bool {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.TextNode && css.Trim(child.Data) != "" || hasText(child) {
			return true
		}
	}
	return false
}

// countChars estimates the width of a text in Latin characters, with white space collapsed.
func countChars(text string) int32 {
	const counted = 48 // bytes; the rest is taken to be like them
	text = css.Trim(text)
	sample, chars := text[:min(len(text), counted)], 0
	for i := range len(sample) {
		switch c := sample[i]; {
		case c >= 0xE3:
			chars += 2
		case c > ' ' && (c < 0x80 || c >= 0xC0) || c <= ' ' && i > 0 && sample[i-1] > ' ':
			chars++
		}
	}
	if len(text) > counted {
		chars = chars * len(text) / counted
	}
	return int32(max(chars, min(1, len(text))))
}

// keys yields a box's names of one kind, other than classes.
func (b *Box) keys(kind selector.KeyKind) iter.Seq[string] {
	return func(yield func(string) bool) {
		switch kind {
		case selector.Tag:
			if b.Node.Namespace == "" {
				yield(b.Node.Data)
			} else {
				yield(strings.ToLower(b.Node.Data))
			}
		case selector.ID:
			_ = b.ID == "" || yield(b.ID)
		case selector.Attribute:
			for i := range b.Node.Attr {
				if !yield(b.Node.Attr[i].Key) {
					return
				}
			}
		}
	}
}

// Holds reports whether other is the box or stands inside it.
func (b *Box) Holds(other *Box) bool {
	if other.Node == nil && other != b {
		other = other.Up
	}
	return b == other || b.Node != nil && b.Serial <= other.Serial && other.Serial < b.end
}

// BoxOf returns the box of an element, or nil for nil.
func (p *Page) BoxOf(e *selector.Element) *Box {
	if e == nil {
		return nil
	}
	return p.Boxes[e.Serial]
}
