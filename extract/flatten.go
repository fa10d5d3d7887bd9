package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// flatDepths are the depths to which a page is flattened in turn. The parser opens elements
// of its own and ignores some end tags, so only the last, at which nothing nests, is sure to do.
var flatDepths = []int{400, 100, 0}

// flattener rewrites tags so that few elements are open at once. Past its depth,
// an element follows its parent instead of standing in it, as in Chromium.
type flattener struct {
	depth  int
	stack  []string
	closed map[string]int // by name, the end tags still to come of elements that were closed early
}

// open makes room for a start tag, and reports whether it is to be written.
func (f *flattener) open(s *skeleton, t *tag, foreign bool) bool {
	unformat(t)
	if isVoid(t.atom) && !foreign || foreign && t.selfClosing || holdsRawText(t.atom) && !foreign {
		return true
	}
	if f.depth == 0 {
		if s.foreign = 0; isBlockTag(t.atom) {
			s.copy("<p>")
		}
		return false
	}
	top := len(f.stack) - 1
	switch {
	case top >= 0 && f.stack[top] == t.name && hasWord("p li dd dt td th tr option", t.name):
		return true
	case top+1 == f.depth:
		if f.closed == nil {
			f.closed = map[string]int{}
		}
		f.closed[f.stack[top]]++
		s.copy("</" + f.stack[top] + ">")
		f.stack = f.stack[:top]
	}
	f.stack = append(f.stack, t.name)
	return true
}

// close reports whether an end tag is to be written.
func (f *flattener) close(t *tag) bool {
	unformat(t)
	top := len(f.stack) - 1
	if f.closed[t.name] > 0 && (top+1 < f.depth || f.stack[top] != t.name) {
		f.closed[t.name]--
		return false
	}
	for i, name := range slices.Backward(f.stack) {
		if name == t.name {
			if f.stack = f.stack[:i]; i+1 < f.depth {
				clear(f.closed)
			}
			break
		}
	}
	return true
}

// unformat makes a formatting element a <span>, which the parser never opens again by itself.
func unformat(t *tag) {
	if isFormatting(t.atom) {
		t.name, t.atom = "span", atom.Span
	}
}

// isFormatting reports whether the parser opens an element again in each block until its end tag. It does
// so for <a> too, but only ever for one.
func isFormatting(a atom.Atom) bool {
	switch a {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

func isVoid(a atom.Atom) bool {
	switch a {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func isBlockTag(a atom.Atom) bool { return blockLevel(&html.Node{DataAtom: a}) }

const (
	// maxCopies is how many copies of formatting elements and their attributes a page may cause.
	maxCopies = 1_000_000
	// maxUnclosed is how many different formatting elements may be without an end tag.
	maxUnclosed = 128
	// maxAdopted is how many blocks a formatting element may hold and still surely be closed by its end tag.
	maxAdopted = 8
)

// reopened bounds from above how many formatting elements the parser copies. It copies each
// unclosed one into every later block, so that a small page could make a vast tree.
type reopened struct {
	unclosed []formatting
	weight   int // of them all
	copies   int
	blocks   int // so far; an element that hides outer ones from an end tag counts as maxAdopted
	last     string
}

type formatting struct {
	source         string
	atom           atom.Atom
	weight, blocks int
}

// open counts a start tag, and reports whether the page is past its budget.
func (r *reopened) open(t tag, source string, attributes int) bool {
	r.last = t.name
	if isFormatting(t.atom) {
		// The parser keeps no more than three that are the same.
		same, first := 0, 0
		for i, f := range slices.Backward(r.unclosed) {
			if f.source == source {
				same, first = same+1, i
			}
		}
		if same > 3 {
			r.remove(first)
		}
		weight := 1 + attributes/2 + len(source)/nodeCost
		r.unclosed = append(r.unclosed, formatting{source, t.atom, weight, r.blocks})
		r.weight += weight
		return len(r.unclosed) > maxUnclosed
	}
	if r.weight == 0 {
		return false
	}
	switch t.atom {
	case atom.Table, atom.Td, atom.Th, atom.Caption, atom.Template, atom.Object, atom.Applet, atom.Marquee, atom.Select,
		atom.ForeignObject, atom.Foreignobject, atom.Desc, atom.Title, atom.Math:
		r.blocks += maxAdopted
	case atom.A, atom.Button:
	default:
		if !isBlockTag(t.atom) {
			return false
		}
	}
	if t.atom != atom.A {
		r.blocks++
	}
	r.copies += r.weight
	return r.copies > maxCopies
}

// close counts an end tag, and reports whether the page is past its budget.
func (r *reopened) close(t tag) bool {
	if r.weight == 0 {
		return false
	}
	if t.name != r.last {
		r.copies += r.weight
	}
	r.last = ""
	for i, f := range slices.Backward(r.unclosed) {
		if f.atom == t.atom {
			if r.blocks-f.blocks < maxAdopted {
				r.remove(i)
			}
			break
		}
	}
	return r.copies > maxCopies
}

func (r *reopened) remove(i int) {
	r.weight -= r.unclosed[i].weight
	r.unclosed = slices.Delete(r.unclosed, i, i+1)
}
