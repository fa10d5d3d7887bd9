package sheet

import (
	"cmp"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"fetchproof/extract/pdf/pdfium"
)

// Gaps, in ems.
const (
	wordGap    = 0.15 // parts two words
	segmentGap = 0.85 // may be the gutter between two columns
	cellGap    = 1.5  // is more than any space between words
)

// segment is a run of words on one baseline that no gutter can cross. Its y runs downwards.
type segment struct {
	words       []placed
	left, right float64
	base, size  float64
	angle       int
	order       int // in the file
}

// placed is a visible word in the space of its own direction.
type placed struct {
	*word
	left, right, base float64
	url               string
}

func (s *segment) top() float64    { return s.base - 0.7*s.size }
func (s *segment) bottom() float64 { return s.base + 0.2*s.size }

// gap returns the distance between two stretches of a line, which is negative if they overlap.
func gap(left1, right1, left2, right2 float64) float64 { return max(left2-right1, left1-right2) }

// level reports whether two baselines belong to one line, of which one may be raised or lowered.
func level(base1, size1, base2, size2 float64) bool {
	return math.Abs(base1-base2) < 0.6*max(size1, size2) && max(size1, size2) < 2.5*min(size1, size2)
}

func segments(words []word, links []pdfium.Link) []*segment {
	if len(links)*len(words) > maxComparisons {
		links = nil
	}
	var all []*segment
	var s *segment
	store := make([]placed, 0, len(words))
	angle, m := 0, turn(0)
	for i := range words {
		w := &words[i]
		if w.hidden != "" {
			continue
		}
		if w.text.angle != angle {
			angle, m = w.text.angle, turn(w.text.angle)
		}
		box, size := m.Box(w.box), w.text.size
		p := placed{word: w, left: box.X0, right: box.X1}
		_, p.base = m.Point(w.glyphs[0].X, w.glyphs[0].Y)
		if at := slices.IndexFunc(links, func(l pdfium.Link) bool { return l.Box.Holds(w.box) }); at >= 0 {
			p.url = links[at].URL
		}
		if s == nil || s.angle != angle || !level(s.base, s.size, p.base, size) ||
			gap(s.left, s.right, p.left, p.right) > segmentGap*max(size, s.size) {
			s = &segment{words: store[len(store):], left: p.left, right: p.right, base: p.base, size: size, angle: angle, order: len(all)}
			all = append(all, s)
		}
		store = append(store, p)
		s.words = s.words[:len(s.words)+1]
		s.left, s.right = min(s.left, p.left), max(s.right, p.right)
		if size > 1.05*s.size {
			s.base, s.size = p.base, size
		}
	}
	for _, s := range all {
		s.base, s.size = measure(s.words)
	}
	return mend(all)
}

// measure returns the baseline and size of the bulk of some words, not of what is raised or lowered beside them.
func measure(words []placed) (base, size float64) {
	largest := 0.0
	for _, w := range words {
		largest = max(largest, w.text.size)
	}
	// The majority vote of Boyer and Moore, by glyphs.
	lead := 0
	for _, w := range words {
		weight := len(w.glyphs)
		if w.text.size < 0.85*largest && w.base != words[0].base {
			weight = 0
		}
		if math.Abs(w.text.size-size) < 0.02*size && math.Abs(w.base-base) < 0.1*size {
			lead += weight
		} else if lead -= weight; lead < 0 || size == 0 {
			base, size, lead = w.base, w.text.size, -lead
		}
	}
	return base, size
}

// mend joins segments that abut on one baseline but were painted apart, as by a file that paints each font in turn.
func mend(all []*segment) []*segment {
	slices.SortFunc(all, func(a, b *segment) int {
		return cmp.Or(a.angle-b.angle, cmp.Compare(math.Round(a.base), math.Round(b.base)), cmp.Compare(a.left, b.left))
	})
	kept := all[:0]
	for _, s := range all {
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			if space := (s.left - last.right) / s.size; last.angle == s.angle && math.Round(last.base) == math.Round(s.base) &&
				space > -0.2 && space < 0.5 && math.Abs(last.size-s.size) < 0.2*s.size && !last.rightToLeft() {
				last.words = append(slices.Clip(last.words), s.words...)
				last.right, last.order = s.right, min(last.order, s.order)
				continue
			}
		}
		kept = append(kept, s)
	}
	slices.SortFunc(kept, func(a, b *segment) int { return a.order - b.order })
	return kept
}

func (s *segment) rightToLeft() bool {
	r := s.words[0].glyphs[0].Rune
	return r >= 0x0590 && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana)
}

// line writes out segments that share a baseline.
func line(segments []*segment) Line {
	var words []placed
	for _, s := range segments {
		words = append(words, s.words...)
	}
	l := Line{Angle: segments[0].angle}
	l.Base, l.Size = measure(words)
	start, left, right := 0, words[0].left, words[0].right
	for i, w := range words {
		if gap(left, right, w.left, w.right) > cellGap*l.Size {
			l.Cells = append(l.Cells, Cell{left, right, l.pieces(words[start:i])})
			start, left, right = i, w.left, w.right
		}
		left, right = min(left, w.left), max(right, w.right)
	}
	l.Cells = append(l.Cells, Cell{left, right, l.pieces(words[start:])})
	return l
}

func (l *Line) pieces(words []placed) []Piece {
	var pieces []Piece
	var piece Piece
	text := make([]byte, 0, 128)
	flush := func() {
		if piece.Text = accented(text); piece.Text != "" {
			pieces = append(pieces, piece)
		}
		text = text[:0]
	}
	for i, w := range words {
		next := Piece{Style: w.text.font.style, URL: w.url}
		if rise := (l.Base - w.base) / l.Size; rise > 0.3 && !w.scanned || rise > 0.18 && w.text.size < 0.9*l.Size {
			next.Style |= Raised
		}
		if w.scanned {
			next.Style = Scanned
		}
		spaced := i > 0 && apart(words[i-1], w, l.Size)
		if next.Style != piece.Style || next.URL != piece.URL {
			// The space goes outside whatever would show it: a link, code or a raised piece.
			if spaced && piece.URL == "" && piece.Style&(Raised|Mono) == 0 {
				text, spaced = append(text, ' '), false
			}
			flush()
			piece = next
		}
		if spaced {
			text = append(text, ' ')
		}
		text = w.appendTo(text)
	}
	flush()
	return pieces
}

// apart reports whether a space stands between two words. pdfium also puts
// one where the baseline shifts, and none where a hidden word was.
func apart(a, b placed, size float64) bool {
	space := gap(a.left, a.right, b.left, b.right) / size
	if math.Abs(a.base-b.base) > 0.1*size {
		return space > wordGap || space < -1
	}
	return b.spaced || space > 2*wordGap
}

// marks maps the accents that TeX paints before a letter, as glyphs of their own, to combining ones.
var marks = map[rune]rune{
	'¨': '\u0308', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', '¯': '\u0304', '˘': '\u0306',
	'˙': '\u0307', '˚': '\u030a', '˝': '\u030b', 'ˇ': '\u030c', '¸': '\u0327',
}

// accented joins each separate accent to the letter after it, where Unicode has such a letter.
func accented(text []byte) string {
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, n := utf8.DecodeRune(text)
		if r > 0x7f && r < 0x300 && marks[r] != 0 {
			letter, m := utf8.DecodeRune(text[n:])
			if letter == 'ı' {
				letter = 'i'
			}
			if joined := norm.NFC.String(string([]rune{letter, marks[r]})); utf8.RuneCountInString(joined) == 1 && letter != 's' || r == 'ˇ' && letter == 's' {
				out, text = append(out, joined...), text[n+m:]
				continue
			}
		}
		out, text = append(out, text[:n]...), text[n:]
	}
	return string(out)
}
