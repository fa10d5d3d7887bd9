package doc

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Scope chooses the blocks of a view.
type Scope string

// The scopes.
const (
	MainScope Scope = "main"
	PageScope Scope = "page"
)

// Pos is a place in a document that is the same in every view.
type Pos struct {
	Block  int // index in Document.Blocks
	Offset int // bytes of its Text
}

// View is the text of some of a document's blocks, and the map between the two.
// Offsets are bytes of Text; [View.Units] gives the UTF-16 offsets that replies carry.
type View struct {
	Doc    *Document
	Text   string
	Blocks []int // indexes in Doc.Blocks, ascending
	Starts []int // where each of Blocks starts in Text
	units  []int // the UTF-16 offset of every stride-th byte
}

const stride = 256

// View lays out the blocks of a scope. Unless main content was picked, both scopes hold every block.
func (d *Document) View(scope Scope) *View {
	v := &View{Doc: d}
	size := 0
	for i := range d.Blocks {
		if b := &d.Blocks[i]; b.Main || scope == PageScope || d.Mode != Picked {
			v.Blocks = append(v.Blocks, i)
			size += len(b.Text) + 2
		}
	}
	var text strings.Builder
	text.Grow(size)
	v.Starts = make([]int, len(v.Blocks))
	for n, i := range v.Blocks {
		b := &d.Blocks[i]
		if b.Text != "" && text.Len() > 0 {
			text.WriteByte('\n')
			if !b.Tight || v.Blocks[n-1] != i-1 {
				text.WriteByte('\n')
			}
		}
		v.Starts[n] = text.Len()
		text.WriteString(b.Text)
	}
	v.Text = text.String()
	v.units = make([]int, len(v.Text)/stride+1)
	for i := 1; i < len(v.units); i++ {
		v.units[i] = v.units[i-1] + Units(v.Text[(i-1)*stride:i*stride])
	}
	return v
}

// Block returns the view's nth block.
func (v *View) Block(n int) *Block { return &v.Doc.Blocks[v.Blocks[n]] }

// Span returns where the view's nth block stands in Text.
func (v *View) Span(n int) Span { return Span{v.Starts[n], v.Starts[n] + len(v.Block(n).Text)} }

// At returns the number in the view of the last block with text that starts at
// or before offset, or 0 if there is none.
func (v *View) At(offset int) int {
	n := sort.SearchInts(v.Starts, offset+1) - 1
	for n > 0 && v.Block(n).Text == "" {
		n--
	}
	return max(n, 0)
}

// Pos returns the place of an offset in a view that has blocks. Between two blocks, that is the end of the first.
func (v *View) Pos(offset int) Pos {
	n := v.At(offset)
	return Pos{v.Blocks[n], min(offset-v.Starts[n], len(v.Block(n).Text))}
}

// Offset returns where a place stands in Text. If the view lacks its block, it
// returns the start of the next block that it has, and false.
func (v *View) Offset(p Pos) (int, bool) {
	n, ok := slices.BinarySearch(v.Blocks, p.Block)
	switch {
	case ok:
		return v.Starts[n] + p.Offset, true
	case n < len(v.Starts):
		return v.Starts[n], false
	}
	return len(v.Text), false
}

// Units converts a byte offset to UTF-16 code units.
func (v *View) Units(offset int) int {
	return v.units[offset/stride] + Units(v.Text[offset/stride*stride:offset])
}

// Bytes converts a UTF-16 offset to the start of the character that holds it, or the end of Text.
func (v *View) Bytes(units int) int {
	at := max(sort.SearchInts(v.units, units)-1, 0) * stride
	for at > 0 && at < len(v.Text) && !utf8.RuneStart(v.Text[at]) {
		at--
	}
	seen := v.Units(at)
	for i, r := range v.Text[at:] {
		if seen += utf16.RuneLen(r); seen > units {
			return at + i
		}
	}
	return len(v.Text)
}

// Units counts the UTF-16 code units of the characters that start in s.
func Units(s string) int {
	n := len(s)
	for ; s != ""; s = s[min(8, len(s)):] {
		if len(s) >= 8 && binary.LittleEndian.Uint64([]byte(s[:8]))&0x8080808080808080 == 0 { // all ASCII
			continue
		}
		for i := range min(8, len(s)) {
			if c := s[i]; c >= 0xF0 {
				n++
			} else if !utf8.RuneStart(c) {
				n--
			}
		}
	}
	return n
}
