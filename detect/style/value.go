package style

import (
	"slices"
	"strings"

	"fetchproof/detect/style/css"
)

// styling is a style while it is being computed.
type styling struct {
	*computed
	font     css.Font // Em is the parent's size until this element's is known
	unitless bool     // a bare number is a length, as in quirks mode and SVG
}

func (s *styling) ownEffects() *effects {
	if s.effects == &noEffects {
		own := noEffects
		s.effects = &own
	}
	return s.effects
}

func (s *styling) length(value string) (length, bool) {
	if value == "0" {
		return length{set: true}, true
	}
	q, ok := s.font.Quantity(value)
	isBare := q.Kind == css.Number && (q.N == 0 || s.unitless) && !strings.HasSuffix(value, ")")
	return length{px: float32(q.N), percent: float32(q.Percent), set: true, relative: strings.Contains(value, "%")}, ok && (q.Kind == css.Length || isBare)
}

// number reads a number or a percentage of 1.
func (s *styling) number(value string) (float32, bool) {
	q, ok := s.font.Quantity(value)
	return float32(q.Of(1)), ok && (q.Kind == css.Number || q.Kind == css.Length && q.N == 0 && strings.Contains(value, "%"))
}

// setLength takes a length, or one of the keywords as auto.
func (s *styling) setLength(field *length, value, keywords string, signed bool) bool {
	l, ok := s.length(value)
	switch {
	case ok && (signed || value[0] != '-' || l.of(1) == 0):
		*field = l
	case isOneOf(value, keywords):
		*field = length{}
	default:
		return false
	}
	return true
}

func (s *styling) setMinimum(axis int, value string) bool {
	if strings.HasSuffix(value, "-content") { // enough room for the text, whatever the size
		value = "100px"
	}
	return s.setLength(&s.minSize[axis], value, contentSizes, false)
}

func (s *styling) setPixels(field *float32, value, keyword string) bool {
	l := length{px: *field}
	ok := s.setLength(&l, value, keyword, true)
	*field = l.of(float32(s.font.Em))
	return ok
}

func (s *styling) setFraction(field *float32, value string) bool {
	n, ok := s.number(value)
	if ok {
		*field = max(0, min(1, n))
	}
	return ok
}

var fontSizes = map[string]float32{
	"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32, "xxx-large": 48,
}

func (s *styling) setFontSize(value string) bool {
	const smallestStep = 6 // browsers do not let "smaller" go below this
	parent := float32(s.font.Em)
	l, ok := s.length(value)
	switch {
	case ok && value[0] != '-':
		s.text.fontSize = max(0, min(l.of(parent), 10_000))
		unit := strings.TrimLeft(value, "+.0123456789")
		s.text.fixedSize = s.text.fixedSize || !isOneOf(unit, "% em ex ch")
	case value == "smaller":
		s.text.fontSize = max(parent/1.2, min(parent, smallestStep))
	case value == "larger":
		s.text.fontSize = min(parent*1.2, 10_000)
	case fontSizes[value] > 0:
		s.text.fontSize, s.text.fixedSize = fontSizes[value], false
	default:
		return false
	}
	s.font.Em = float64(s.text.fontSize)
	return true
}

func (s *styling) setFontSizeAdjust(value string) bool {
	n, ok := s.number(value)
	s.text.shrunk = ok && n < 0.1
	return true
}

func (s *styling) setLineHeight(value string) bool {
	if q, ok := s.font.Quantity(value); ok && q.Kind == css.Number && q.N >= 0 {
		s.text.lineHeight = length{percent: float32(q.N * 100), set: true}
		return true
	}
	return s.setLength(&s.text.lineHeight, value, "normal", false)
}

func isDarkOnly(schemes string) bool {
	return strings.Contains(schemes, "dark") && !strings.Contains(schemes, "light")
}

func (s *styling) color(value string) (css.Color, bool) {
	if s.unitless && (len(value) == 6 || len(value) == 3) && strings.Trim(value, "0123456789abcdef") == "" {
		value = "#" + value
	}
	return css.Palette{Current: s.text.color, Dark: s.text.dark}.Color(value)
}

func (s *styling) setColor(field *css.Color, value string) bool {
	c, ok := s.color(value)
	if ok {
		*field = c
	}
	return ok
}

func (s *styling) setInk(field *ink, value string) bool {
	c, ok := s.color(value)
	if ok {
		*field = ink{color: c, own: value != "currentcolor"}
	}
	return ok
}

func (s *styling) setSVGPaint(field *ink, value string) bool {
	if value == "none" || strings.HasPrefix(value, "url(") {
		*field = ink{own: true, pattern: value != "none"}
		return true
	}
	return s.setInk(field, value)
}

// maxListItems bounds the shadows, gradient stops and transforms that are kept for one element.
const maxListItems = 32

func (s *styling) setTextShadow(value string) bool {
	var shadows []shadow
	for one := range css.Commas(value) {
		var sh shadow
		var sizes []float32
		for _, field := range css.Fields(one) {
			if l, ok := s.length(field); ok {
				sizes = append(sizes, abs(l.px))
			} else if !s.setInk(&sh.ink, field) && value != "none" {
				return false
			}
		}
		if len(sizes) >= 2 && len(shadows) < maxListItems {
			sh.reach, sh.blur = max(sizes[0], sizes[1]), append(sizes, 0)[2]
			shadows = append(shadows, sh)
		}
	}
	if s.text.shadows = nil; shadows != nil {
		s.text.shadows = new(shadows)
	}
	return true
}

var displays = map[string]display{
	"inline": inline, "ruby": inline, "ruby-text": inline, "math": inline, "contents": contents,
	"none": none, "table-column": none, "table-column-group": none,
	"inline-block": inlineBlock, "inline-table": inlineBlock, "-webkit-inline-box": inlineBlock,
	"inline-flex": inlineFlex, "-webkit-inline-flex": inlineFlex, "inline-grid": inlineGrid,
	"block": blockFlow, "list-item": blockFlow, "flow": blockFlow, "table-caption": blockFlow, "flow-root": flowRoot, "-webkit-box": flowRoot,
	"flex": flex, "-webkit-flex": flex, "grid": grid, "table": table, "table-cell": tableCell,
	"table-row": tableRow, "table-row-group": tableRow, "table-header-group": tableRow, "table-footer-group": tableRow,
	"block flow": blockFlow, "block flow-root": flowRoot, "block flex": flex, "block grid": grid, "block table": table, "block math": blockFlow,
	"inline flow": inline, "inline flow-root": inlineBlock, "inline flex": inlineFlex, "inline grid": inlineGrid, "inline table": inlineBlock,
}

func (s *styling) setDisplay(value string) bool {
	d, ok := displays[value]
	if ok {
		s.display = d
	}
	return ok
}

func (s *styling) setPosition(value string) bool {
	i := slices.Index([]string{static: "static", relative: "relative", sticky: "sticky", absolute: "absolute", fixed: "fixed"}, value)
	if i >= 0 {
		s.position = position(i)
	}
	return i >= 0
}

func (s *styling) setOverflow(axis int, value string) bool {
	switch value {
	case "visible":
		s.overflow[axis] = spills
	case "hidden", "clip":
		s.overflow[axis] = clips
	case "auto", "scroll", "overlay":
		s.overflow[axis] = scrolls
	default:
		return false
	}
	return true
}

// addGridLine builds a name for the cell that an item is put in, so that items which share one can be found.
func (s *styling) addGridLine(value string) {
	if value != "auto" && !strings.HasPrefix(value, "span") {
		s.cell += value + "/"
	}
}

func (s *styling) setContain(value string) {
	words := strings.Fields(value)
	s.containsSize = value == "strict" || slices.Contains(words, "size")
	s.containsPaint = value == "strict" || value == "content" || slices.Contains(words, "paint")
}

func (s *styling) setZIndex(value string) bool {
	n, ok := s.number(value)
	if ok || value == "auto" {
		s.stacked, s.zIndex = ok, int32(n)
	}
	return ok || value == "auto"
}

func (s *styling) setZoom(value string) bool {
	n, ok := s.number(value)
	if ok && n > 0 {
		s.zoom = min(n, 100)
	}
	return ok && n >= 0 || value == "normal"
}

func (s *styling) setAspectRatio(value string) {
	if q, ok := s.font.Quantity("calc(" + value + ")"); ok && q.N > 0.01 {
		s.aspect = float32(q.N)
	}
}

func (s *styling) setContainerType(value string) {
	s.isContainer = strings.Contains(value, "size")
	s.containsSize = s.containsSize || value == "size"
}

func (s *styling) setContent(value string) {
	s.hasContent, s.replaced = value != "normal" && value != "none", strings.HasPrefix(value, "url(")
}

func (s *styling) setIntrinsicSize(value string) {
	for _, field := range css.Fields(value) {
		s.setPixels(&s.intrinsic, field, "none")
	}
}

// setClipMargin takes a box that clips a line or more away from its edge not to clip.
func (s *styling) setClipMargin(value string) {
	l, _ := s.length(value)
	for axis := range 2 {
		if w := s.winner(pOverflowX + property(axis)); l.px >= 10 && w != nil && w.resolved == "clip" {
			s.overflow[axis] = spills
		}
	}
}

func abs(n float32) float32 { return max(n, -n) }
