package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/internal/doc"
)

// slots holds the children of a shadow host, by the name of the slot that shows them.
type slots struct {
	outer    *slots
	assigned map[string][]*html.Node
}

// shadowRoot returns the template that a browser shows in place of an element's children, if there is one.
func shadowRoot(host *html.Node) *html.Node {
	for n := host.FirstChild; n != nil; n = n.NextSibling {
		if n.DataAtom == atom.Template && hasAttr(n, "shadowrootmode") {
			return n
		}
	}
	return nil
}

func (w *walker) shadow(host, root *html.Node) {
	if w.marks[root].State == doc.Concealed {
		return
	}
	w.slots = &slots{outer: w.slots, assigned: map[string][]*html.Node{}}
	for n := range host.ChildNodes() {
		if n != root {
			name := doc.AttrValue(n, "slot")
			w.slots.assigned[name] = append(w.slots.assigned[name], n)
		}
	}
	w.children(root)
	w.slots = w.slots.outer
}

// slot writes the nodes that are assigned to a slot, and reports whether there were any.
func (w *walker) slot(n *html.Node) bool {
	inner := w.slots
	if inner == nil {
		return false
	}
	name := doc.AttrValue(n, "name")
	assigned := inner.assigned[name]
	delete(inner.assigned, name)
	w.slots = inner.outer
	for _, child := range assigned {
		w.visit(child)
	}
	w.slots = inner
	return len(assigned) > 0
}
