package style

import (
	_ "embed"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"fetchproof/detect/style/css"
	"fetchproof/internal/doc"
)

//go:embed data/browser.css
var browserSheet string

// tagDefaults is what a browser gives a tag.
type tagDefaults struct {
	declarations []declaration
	display      display
	pre          bool
}

var browserDefaults = sync.OnceValue(func() map[atom.Atom]*tagDefaults {
	table := map[atom.Atom]*tagDefaults{}
	for item := range css.Items(browserSheet, false) {
		for name := range css.Commas(item.Head) {
			tag := atom.Lookup([]byte(name))
			if table[tag] == nil {
				table[tag] = &tagDefaults{}
			}
			t := table[tag]
			for _, d := range parseBlock(item.Body).declarations {
				if t.declarations = append(t.declarations, d); d.property == pDisplay {
					t.display = displays[d.value]
				}
				t.pre = t.pre || d.property == pCollapse && d.value == "preserve"
			}
		}
	}
	return table
})

// hint is a declaration that an attribute stands for.
type hint struct{ name, value string }

// appendHints adds the declarations that an element's attributes stand for, and returns its style attribute.
func appendHints(hints []hint, n *html.Node) (_ []hint, inline string) {
	isSVG, shut := n.Namespace == "svg", n.DataAtom == atom.Dialog
	for i := range n.Attr {
		switch key, value := n.Attr[i].Key, n.Attr[i].Val; {
		case key == "class" || key == "id":
		case key == "style" && inline == "":
			inline = value
		case isSVG:
			if isPresentationAttribute(key) {
				hints = append(hints, hint{key, value})
			}
		case key == "href" && n.DataAtom == atom.A:
			hints = append(hints, hint{"color", "linktext"})
		case key == "hidden" && strings.EqualFold(value, "until-found"):
			hints = append(hints, hint{"content-visibility", "hidden"})
		case key == "hidden" || key == "popover":
			hints = append(hints, hint{"display", "none"})
		case key == "open":
			shut = false
		case key == "color" && n.DataAtom == atom.Font || key == "text" && n.DataAtom == atom.Body || key == "mathcolor":
			hints = append(hints, hint{"color", value})
		case key == "bgcolor" && takesBackground(n) || key == "mathbackground":
			hints = append(hints, hint{"background-color", value})
		case key == "background" && takesBackground(n):
			hints = append(hints, hint{"background-image", "url()"})
		case key == "size" && n.DataAtom == atom.Font:
			hints = append(hints, hint{"font-size", "small"})
		case key == "mathsize":
			hints = append(hints, hint{"font-size", value})
		case key == "dir":
			hints = append(hints, hint{"direction", value})
		case key == "align":
			hints = append(hints, hint{"text-align", value})
		}
	}
	if n.Namespace == "math" && n.Data == "mphantom" {
		hints = append(hints, hint{"visibility", "hidden"})
	}
	if shut {
		hints = append(hints, hint{"display", "none"})
	}
	return hints, inline
}

func isPresentationAttribute(name string) bool {
	switch name {
	case "display", "visibility", "opacity", "color", "fill", "fill-opacity", "stroke", "font-size", "text-anchor", "transform", "overflow",
		"clip-path", "stroke-width":
		return true
	}
	return false
}

func takesBackground(n *html.Node) bool {
	return isOneOf(n.Data, "body table thead tbody tfoot tr td th marquee")
}

// isReplaced reports whether an element shows something other than its children.
func isReplaced(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Img, atom.Video, atom.Audio, atom.Canvas, atom.Iframe, atom.Embed, atom.Progress, atom.Meter:
		return n.Namespace == ""
	case atom.Object:
		return doc.AttrValue(n, "data") != ""
	}
	return false
}

// Display says how styles change the way that the element is laid out.
func (b *Box) Display() doc.Display {
	if b.style == nil || b.style.display == none || b.Node.Namespace != "" {
		return doc.AsTag
	}
	if actual := b.usedDisplay().outer(); actual != b.style.tag.display.outer() {
		return actual
	}
	return doc.AsTag
}

// Pre reports whether styles make the element keep its line ends, where its tag does not.
func (b *Box) Pre() bool {
	return b.style != nil && b.style.text.pre && !b.style.tag.pre && (b.Up == nil || !b.Up.style.text.pre)
}

// IsBlock reports whether the element stands on lines of its own, or would if it were shown.
func (b *Box) IsBlock() bool {
	if b.style == nil || b.style.display == none {
		tag := browserDefaults()[b.Node.DataAtom]
		return tag != nil && tag.display >= inlineBlock
	}
	return b.usedDisplay() >= inlineBlock || b.Node.Data == "text"
}

// Absent reports whether the element's own style leaves it out of the page.
func (b *Box) Absent() bool {
	return b.style == nil || b.style.display == none || b.style.text.invisible
}

// Moved reports whether the element has a transform or filter.
func (b *Box) Moved() bool {
	return b.style != nil && (b.style.effects.steps != nil || b.style.effects.filtered)
}

// Transitions reports whether the element is set up to change smoothly, which suggests that something changes it.
func (b *Box) Transitions() bool { return b.style != nil && b.style.transitions }

// Animated reports whether the element has an animation whose outcome is not known.
func (b *Box) Animated() bool { return b.style != nil && b.style.animated }

func (d display) outer() doc.Display {
	switch {
	case d >= blockFlow:
		return doc.AsBlock
	case d >= inlineBlock:
		return doc.AsInlineBox
	}
	return doc.AsInline
}

// usedDisplay is the display once floats, positioned boxes and flex and grid items have become blocks.
func (b *Box) usedDisplay() display {
	d := b.style.display
	switch {
	case d == contents || d == none || d >= blockFlow:
		return d
	case b.Up != nil && !b.style.floats && !b.style.outOfFlow() && !b.Up.style.display.arranges():
		return d
	case d == inlineFlex:
		return flex
	case d == inlineGrid:
		return grid
	}
	return flowRoot
}
