package style

import (
	"slices"
	"strings"

	"fetchproof/detect/style/css"
)

// images reads a list of images as the colour stops of its gradients, and whether any is a picture.
func (s *styling) images(value string) (stops []css.Color, picture bool) {
	for _, image := range css.Fields(value) {
		name, args, _, isCall := css.Call(image)
		if !isCall {
			continue
		}
		before := len(stops)
		if strings.HasSuffix(name, "-gradient") {
			for _, field := range css.Fields(args) {
				if c, ok := (css.Palette{Current: s.text.color}).Color(field); ok {
					stops = append(stops, c)
				}
			}
		}
		if picture = picture || len(stops) == before; len(stops) > maxListItems {
			return nil, true
		}
	}
	return stops, picture
}

func (s *styling) setBackgroundImage(value string) bool {
	if value != "none" && !strings.Contains(value, "(") {
		return false
	}
	s.background.stops, s.background.picture = s.images(value)
	return true
}

// setBoxShadow counts a wide inner shadow as part of the background, and a wide, sharp outer one as a halo.
func (s *styling) setBoxShadow(value string) {
	const wide = 10 // pixels
	first, _, _ := css.CutComma(value)
	color, sizes := s.text.color, make([]float32, 0, 8)
	for _, field := range css.Fields(first) {
		if l, ok := s.length(field); ok {
			sizes = append(sizes, l.px)
		} else if field != "inset" {
			s.setColor(&color, field)
		}
	}
	switch inset := strings.Contains(first, "inset"); {
	case inset && slices.ContainsFunc(sizes, func(n float32) bool { return abs(n) >= wide }):
		s.background.stops = append(s.background.stops, color)
		s.background.partial = len(sizes) < 4 || sizes[3] < 5*wide
	case !inset && len(sizes) == 4 && sizes[3]-sizes[2] >= wide:
		e := s.ownEffects()
		e.halo, e.haloColor = sizes[3]-sizes[2], color
	}
}

func (s *styling) setMask(value string) {
	stops, picture := s.images(value)
	s.maskedOut = !picture && len(stops) > 0 && !slices.ContainsFunc(stops, func(c css.Color) bool { return c.A >= minContrast })
}

func (s *styling) setMaskSize(value string) {
	if mask := s.winner(pMask); mask != nil && mask.resolved != "none" && s.hasZeroLength(value) {
		s.maskedOut = true
	}
}

func (s *styling) setFilter(value string) bool {
	if value == "none" {
		return true
	}
	shade, blur, opacity := untinted, float32(0), float32(1)
	for _, field := range css.Fields(value) {
		name, arg, _, isCall := css.Call(field)
		n, ok := s.number(arg)
		if !ok {
			n = 1
		}
		switch {
		case !isCall || n < 0:
			return false
		case name == "opacity":
			opacity *= min(n, 1)
		case name == "blur":
			radius, _ := s.length(arg)
			blur += radius.px
		case name == "invert":
			shade = tint{scale: 1 - 2*min(n, 1), add: min(n, 1)}.after(shade)
		case name == "brightness":
			shade = tint{scale: n}.after(shade)
		case name == "contrast":
			shade = tint{scale: n, add: (1 - n) / 2}.after(shade)
		case name == "drop-shadow" || name == "url":
			shade.unknown = true
		case !isOneOf(name, "grayscale sepia saturate hue-rotate"):
			return false
		}
	}
	e := s.ownEffects()
	e.tint, e.blur, e.fade, e.filtered = shade, blur, 1-opacity, true
	return true
}

func (s *styling) setBackdropFilter(value string) {
	probe := styling{computed: &computed{effects: &noEffects}, font: s.font}
	if probe.setFilter(value) && probe.effects.blur >= float32(css.DefaultFont.Em)*maxBlur {
		s.ownEffects().frosted = true
	}
}

func (s *styling) setBackgroundSize(value string) {
	s.background.partial = value != "auto" && value != "cover"
	if !strings.Contains(value, ",") && len(s.background.stops) < 4 && s.hasZeroLength(value) && !s.transitions {
		s.background.stops, s.background.picture = nil, false
	}
}

func (s *styling) hasZeroLength(value string) bool {
	return slices.ContainsFunc(css.Fields(value), func(field string) bool {
		l, ok := s.length(field)
		return ok && l.of(100) == 0
	})
}

// setThickBorder counts a border as padding, and its colour as a rim.
func (s *styling) setThickBorder(side int, value string) bool {
	e := s.ownEffects()
	e.rim = s.text.color
	for _, field := range css.Fields(value) {
		if l, ok := s.length(field); ok {
			s.padding[side].px += l.px
			e.rimWidth += l.px
		} else {
			s.setColor(&e.rim, field)
		}
	}
	return true
}
