package css

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"
)

// maxColorBytes bounds the work of reading colours that nest.
const maxColorBytes = 400

// Color is an sRGB colour and its alpha, each from 0 to 1.
type Color struct {
	RGB [3]float32
	A   float32
}

// The colours of a page that sets none.
var (
	Black      = Color{A: 1}
	White      = Color{RGB: [3]float32{1, 1, 1}, A: 1}
	DarkCanvas = Color{RGB: [3]float32{0.07, 0.07, 0.07}, A: 1}
)

// Palette holds what the relative colours refer to.
type Palette struct {
	Current Color
	Dark    bool // the element's colour scheme
}

// Color evaluates a lower-case colour.
func (p Palette) Color(s string) (Color, bool) {
	if s == "" || len(s) > maxColorBytes {
		return Color{}, false
	}
	name, args, rest, isCall := Call(s)
	switch {
	case s[0] == '#':
		return parseColor(s)
	case !isCall:
		return p.named(s)
	case rest != "" || name == "hsv" || name == "hwba":
		return Color{}, false
	case name == "color-mix":
		return p.mix(args)
	case name == "light-dark":
		light, dark, _ := CutComma(args)
		if p.Dark {
			return p.Color(dark)
		}
		return p.Color(light)
	case strings.HasPrefix(args, "from "):
		fields := Fields(args)
		origin, ok := p.Color(fields[min(1, len(fields)-1)])
		if !ok {
			return Color{}, false
		}
		fields[1] = csscolorparser.Color{R: float64(origin.RGB[0]), G: float64(origin.RGB[1]), B: float64(origin.RGB[2]), A: float64(origin.A)}.HexString()
		return parseColor(name + "(" + strings.Join(fields, " ") + ")")
	case name == "color" || strings.Contains(args, "(") || strings.Contains(args, "none"):
		return parseColor(name + "(" + plainChannels(args) + ")")
	}
	return parseColor(s)
}

// plainChannels rewrites what the colour parser does not read: math, none, and the wide RGB spaces, which are taken as sRGB.
func plainChannels(args string) string {
	fields := Fields(args)
	for i, field := range fields {
		switch q, ok := DefaultFont.Quantity(field); {
		case field == "none":
			fields[i] = "0"
		case field == "display-p3" || field == "rec2020" || field == "a98-rgb" || field == "prophoto-rgb":
			fields[i] = "srgb"
		case ok && q.Kind == Length:
			fields[i] = strconv.FormatFloat(q.Percent, 'f', -1, 64) + "%"
		case ok:
			fields[i] = strconv.FormatFloat(q.N, 'f', -1, 64)
		}
	}
	if _, _, legacy := CutComma(args); legacy {
		return strings.Join(fields, ",")
	}
	return strings.Join(fields, " ")
}

func parseColor(s string) (Color, bool) {
	c, err := csscolorparser.Parse(s)
	c = c.Clamp()
	return Color{RGB: [3]float32{float32(c.R), float32(c.G), float32(c.B)}, A: float32(c.A)}, err == nil
}

func (p Palette) named(name string) (Color, bool) {
	switch name {
	case "transparent":
		return Color{}, true
	case "currentcolor":
		return p.Current, true
	case "canvas", "field", "window", "buttonhighlight", "menu", "infobackground", "background":
		if p.Dark {
			return DarkCanvas, true
		}
		return White, true
	case "canvastext", "fieldtext", "buttontext", "windowtext", "marktext", "menutext", "infotext", "captiontext", "buttonborder":
		if p.Dark {
			return White, true
		}
		return Black, true
	case "highlighttext", "selecteditemtext", "accentcolortext":
		return White, true
	case "buttonface", "threedface":
		name = "whitesmoke"
	case "linktext", "visitedtext", "activetext", "highlight", "selecteditem", "accentcolor":
		name = "royalblue"
	case "graytext":
		name = "gray"
	case "mark":
		name = "yellow"
	}
	if _, ok := csscolorparser.NamedColors[name]; !ok {
		return Color{}, false
	}
	return parseColor(name)
}

// mix evaluates color-mix() in sRGB whatever space it names, which is near enough to tell like from unlike.
func (p Palette) mix(args string) (Color, bool) {
	parts := slices.Collect(Commas(args))
	if strings.HasPrefix(args, "in ") {
		parts = parts[1:]
	}
	if len(parts) != 2 {
		return Color{}, false
	}
	var colors [2]Color
	shares := [2]float32{-1, -1}
	for i, part := range parts {
		for _, field := range Fields(part) {
			var ok bool
			if q, isShare := DefaultFont.Quantity(field); isShare {
				shares[i] = float32(q.Percent / 100)
			} else if colors[i], ok = p.Color(field); !ok {
				return Color{}, false
			}
		}
	}
	switch {
	case shares[0] < 0 && shares[1] < 0:
		shares = [2]float32{0.5, 0.5}
	case shares[0] < 0:
		shares[0] = 1 - shares[1]
	case shares[1] < 0:
		shares[1] = 1 - shares[0]
	}
	a, b := colors[0].A*shares[0], colors[1].A*shares[1]
	if a+b <= 0 {
		return Color{}, true
	}
	mixed := Color{A: (a + b) / max(1, shares[0]+shares[1])}
	for i := range mixed.RGB {
		mixed.RGB[i] = (colors[0].RGB[i]*a + colors[1].RGB[i]*b) / (a + b)
	}
	return mixed, true
}
