package extract

import (
	"context"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/internal/doc"
)

const (
	// checkEvery is how many nodes or lines are read between two looks at the context.
	checkEvery = 4096
	// longLine is the length past which a heading or a button is taken to be unclosed, so that blocks in it count again.
	longLine = 300
)

// Blocks lists all that is not concealed in a tree, with the page's metadata.
func Blocks(ctx context.Context, tree *doc.Tree, marks doc.Marks) (*doc.Document, error) {
	w := &walker{ctx: ctx, marks: marks, root: tree.Root, spare: spareWork + len(tree.Source)}
	w.children(tree.Root)
	w.flush()
	if w.err != nil {
		return nil, w.err
	}
	if n := len(w.blocks); n > 0 {
		w.blocks[n-1].IDs = append(w.blocks[n-1].IDs, w.ids...)
	}
	d := &doc.Document{Format: doc.HTML, Base: tree.Base, Blocks: w.blocks, Links: w.links, Limits: slices.Concat(tree.Limits, w.limits)}
	d.Meta = readMeta(tree, marks, d)
	return d, nil
}

// spareWork, plus a unit for each byte of the page, bounds all that is not one
// visit to each node: the search for tab panels, and the cells that spans fill.
const spareWork = 100_000

// walker visits each node once, in the order in which a reader meets it.
type walker struct {
	writer
	ctx    context.Context
	err    error
	marks  doc.Marks
	root   *html.Node
	links  []doc.Link
	limits []string
	visits int
	spare  int

	list     *list
	tabs     tabs
	slots    *slots
	markerAt int // how much text the block had at its last footnote marker
}

func (w *walker) limit(name string) {
	if !slices.Contains(w.limits, name) {
		w.limits = append(w.limits, name)
	}
}

// stopped counts a visit, and reports whether the call has been cancelled.
func (w *walker) stopped() bool {
	if w.visits++; w.visits%checkEvery == 0 && w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err != nil
}

func (w *walker) children(parent *html.Node) {
	if shadow := shadowRoot(parent); shadow != nil {
		w.shadow(parent, shadow)
		return
	}
	for n := parent.FirstChild; n != nil && !w.stopped(); n = n.NextSibling {
		w.visit(n)
	}
}

func (w *walker) visit(n *html.Node) {
	switch n.Type {
	case html.TextNode:
		w.textNode(n)
	case html.ElementNode:
		w.element(n)
	}
}

func (w *walker) textNode(n *html.Node) {
	if blank(n.Data) {
		if w.begun {
			w.words(n.Data)
		}
		return
	}
	switch state := w.marks[n].State; {
	case state == doc.Concealed:
		w.edge = true
		w.owe(wordGap)
	case isGlyph(n.Data):
		w.omit(squeeze(n.Data), 0)
	case state == doc.Openable:
		style := w.style
		w.style |= doc.Folded
		w.words(n.Data)
		w.style = style
	default:
		w.words(n.Data)
	}
}

// element is an element with the attributes that the walk asks about most.
type element struct {
	*html.Node
	doc.Mark
	id, class, role string
}

func (w *walker) describe(n *html.Node) element {
	e := element{Node: n, Mark: w.marks[n]}
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "class":
			e.class = a.Val
		case "id":
			e.id = a.Val
		case "role":
			e.role = a.Val
		}
	}
	return e
}

// name records the fragment names of an element for the block that holds or follows it.
func (w *walker) name(e element) {
	if e.id != "" {
		w.ids = append(w.ids, e.id)
	}
	if e.DataAtom == atom.A {
		if name := doc.AttrValue(e.Node, "name"); name != "" && name != e.id {
			w.ids = append(w.ids, name)
		}
	}
}

// enter applies an element's mark to the setting.
func (w *walker) enter(e element) {
	if e.State == doc.Openable {
		w.style |= doc.Folded
	}
	w.pre = w.pre || e.Pre
}

func (w *walker) element(n *html.Node) {
	e := w.describe(n)
	if e.State == doc.Concealed {
		// A browser may still search text that nobody can see, so no term may cross it.
		w.edge = w.edge || n.FirstChild != nil && !unpainted(n)
		return
	}
	outer := w.setting
	w.enter(e)
	switch {
	case w.formula(e), unpainted(n), w.chrome(e), w.tab(e):
	case isCode(e):
		w.code(e)
	case w.kind == doc.Row && isCell(n): // of a table inside a cell
		w.edge = true
		w.owe(spaceGap)
		w.children(n)
	case isBlock(e):
		w.blockElement(e)
	default:
		w.name(e)
		w.inlineElement(e)
	}
	w.setting = outer
}

// isBlock reports whether an element's text is set apart from the text around it.
func isBlock(e element) bool {
	switch {
	case e.role == "heading", e.role == "tabpanel", isTable(e.Node, e.role):
		return true
	case e.Display == doc.AsTag:
		return blockLevel(e.Node)
	case blockLevel(e.Node) && e.DataAtom != atom.Div:
		return true
	case e.Display == doc.AsInline, besideText(e.Node):
		return false
	}
	switch e.DataAtom {
	case atom.Br, atom.Img, atom.Input, atom.Select, atom.Svg, atom.Sup, atom.Sub, atom.Rt:
		return false
	}
	return e.Display == doc.AsBlock || e.DataAtom == atom.Div
}

// boundary is the start or the end of a block-level element.
func (w *walker) boundary() {
	switch {
	case w.inline && (len(w.text)-w.floor < longLine || w.kind == doc.Row):
		w.edge = true
		w.owe(spaceGap)
	case w.kind == doc.Row:
		w.edge = true
		w.owe(lineGap)
	default:
		w.flush()
		if w.inline {
			w.inline, w.kind, w.level = false, doc.Paragraph, 0
		}
	}
}

func (w *walker) blockElement(e element) {
	w.boundary()
	w.name(e)
	apart := !w.inline && w.kind != doc.Row
	if apart {
		w.node = e.Node
	}
	w.panelLabel(e)
	level := headingLevel(e.Node)
	if e.role == "heading" && level == 0 {
		level = uint8(min(max(number(e.Node, "aria-level", 2), 1), 6))
	}
	switch {
	case level > 0 && apart:
		w.kind, w.level, w.inline = doc.Heading, level, true
		w.children(e.Node)
		w.flush()
		return
	case isTable(e.Node, e.role) && apart:
		w.table(e)
	case e.DataAtom == atom.Ul, e.DataAtom == atom.Ol, e.DataAtom == atom.Menu, e.DataAtom == atom.Dir:
		w.listElement(e)
	case e.DataAtom == atom.Li && apart:
		w.item(e)
	case e.DataAtom == atom.Blockquote && apart:
		w.nestIn("> ")
		w.children(e.Node)
	case e.DataAtom == atom.Dt:
		w.style |= doc.Strong
		w.children(e.Node)
	case blockLevel(e.Node):
		w.children(e.Node)
	default:
		w.phrase(e)
	}
	if apart {
		w.flush()
	} else {
		w.boundary()
	}
}

// inlineElement keeps an element's text in the line, and apart from its neighbours if it has a box of its own.
func (w *walker) inlineElement(e element) {
	boxed := e.Display == doc.AsBlock || e.Display == doc.AsInlineBox || e.DataAtom == atom.Button
	owed := noGap
	switch {
	case e.FirstChild == nil:
	case boxed && (isOneLetter(e.Node) || e.DataAtom == atom.Sup || e.DataAtom == atom.Sub): // a drop cap, or a letter of an animated word
	case boxed && !besideText(e.Node), e.DataAtom == atom.Button:
		owed = boxGap
	case boxed, blockLevel(e.Node):
		owed = wordGap
	case w.begun && w.style&doc.Mono == 0:
		w.owe(seam(e.Node))
	}
	if boxed {
		w.edge = true
		w.inline = w.inline || e.DataAtom == atom.Button || besideText(e.Node)
	}
	w.owe(owed)
	w.phrase(e)
	w.owe(owed)
	w.edge = w.edge || boxed
}

func isOneLetter(n *html.Node) bool {
	for n.FirstChild != nil && n.FirstChild == n.LastChild {
		n = n.FirstChild
	}
	return n.Type == html.TextNode && len(n.Data) < 8 && utf8.RuneCountInString(n.Data) == 1 && !isDigit(n.Data[0])
}

// seam returns the gap between an element and one that ends just before it.
func seam(n *html.Node) gap {
	before := n.PrevSibling
	for before != nil && before.Type == html.CommentNode {
		before = before.PrevSibling
	}
	switch {
	case before == nil || before.Type != html.ElementNode:
		return noGap
	case n.DataAtom == atom.A && before.DataAtom == atom.A:
		if doc.AttrValue(n, "href") == doc.AttrValue(before, "href") {
			return noGap
		}
		if besideText(n) || besideText(before) {
			return wordGap
		}
		return boxGap
	case n.DataAtom == atom.Label, n.DataAtom == atom.Time, before.DataAtom == atom.Label, before.DataAtom == atom.Time:
		return wordGap
	case n.DataAtom == atom.Sub, n.DataAtom == atom.Sup, before.DataAtom == atom.Sub, before.DataAtom == atom.Sup:
		return noGap
	case n.DataAtom == before.DataAtom && (besideText(n) || besideText(before)) && classOf(n) == classOf(before), isStyleOnly(n), isStyleOnly(before):
		return noGap
	}
	return seamGap
}

// isStyleOnly reports whether an element is of the kind that editors leave in the middle of words and numbers.
func isStyleOnly(n *html.Node) bool {
	return (isFormatting(n.DataAtom) && n.DataAtom != atom.Small || n.DataAtom == atom.Span && hasAttr(n, "style")) && !hasAttr(n, "class")
}

// phrase writes an element for what its tag means within a line.
func (w *walker) phrase(e element) {
	switch e.DataAtom {
	case atom.A:
		if !w.hyperlink(e) {
			return
		}
	case atom.B, atom.Strong:
		w.style |= doc.Strong
	case atom.I, atom.Em:
		w.style |= doc.Emphasis
		w.icon(e)
	case atom.S, atom.Strike, atom.Del:
		w.style |= doc.Strike
		w.owe(wordGap)
		defer w.owe(wordGap)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		w.style |= doc.Mono
	case atom.Br:
		w.lineEnd()
	case atom.Img:
		w.picture(e)
	case atom.Sup:
		w.raised(e)
		return
	case atom.Sub:
		w.lowered(e)
		return
	case atom.Rt:
		if reading, ok := shownText(e.Node, w.marks, longLine); ok {
			w.omit(reading, 0)
			return
		}
	case atom.Q:
		w.add("“")
		w.children(e.Node)
		w.put("”", w.style|doc.Repainted, w.link)
		return
	case atom.Select, atom.Input, atom.Textarea:
		w.control(e)
		return
	case atom.Slot:
		if w.slot(e.Node) {
			return
		}
	case atom.Svg:
		w.edge = true
		w.icon(e)
	default:
		w.icon(e)
		if e.Namespace == "svg" && (e.Data == "text" || e.Data == "tspan" && hasAttr(e.Node, "x")) {
			w.edge = true
			w.owe(boxGap)
			defer w.owe(boxGap)
		}
	}
	w.children(e.Node)
}
