package style

import (
	"math"
	"slices"
	"strings"

	"fetchproof/detect/style/css"
)

// far stands for no bound.
const far = 1e9

// rect holds the coordinates of its left, top, right and bottom sides.
type rect [4]float32

func (r rect) size(axis int) float32 { return r[axis+2] - r[axis] }

func (r rect) moved(dx, dy float32) rect {
	return rect{r[left] + dx, r[top] + dy, r[right] + dx, r[bottom] + dy}
}

func (r rect) intersect(s rect) rect {
	for axis := range 2 {
		if s[axis] > r[axis] {
			r[axis] = s[axis]
		}
		if s[axis+2] < r[axis+2] {
			r[axis+2] = s[axis+2]
		}
	}
	return r
}

func (r rect) union(s rect) rect {
	return rect{min(r[left], s[left]), min(r[top], s[top]), max(r[right], s[right]), max(r[bottom], s[bottom])}
}

// gap is how far apart two rectangles are. It is negative if they overlap.
func (r rect) gap(s rect) float32 {
	gap := r[left] - s[right]
	for _, other := range [...]float32{s[left] - r[right], r[top] - s[bottom], s[top] - r[bottom]} {
		if other > gap {
			gap = other
		}
	}
	return gap
}

// contains allows for the error in the estimate of a text's size.
func (r rect) contains(text rect) bool {
	shared := r.intersect(text)
	return shared.size(x) >= text.size(x)*0.92 && shared.size(y) >= text.size(y)-3
}

// shows reports whether enough of a text is in the rectangle to make out a word.
func (r rect) shows(text rect) bool {
	shared := r.intersect(text)
	return shared.size(x) >= min(10, text.size(x)/2) && shared.size(y) >= min(4, text.size(y)/2)
}

// matrix is an affine transform, in the order of CSS's matrix().
type matrix [6]float32

var identity = matrix{1, 0, 0, 1, 0, 0}

func translation(dx, dy float32) matrix { return matrix{1, 0, 0, 1, dx, dy} }

// times returns the transform that applies n, then m.
func (m matrix) times(n matrix) matrix {
	product := matrix{
		m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3],
		m[0]*n[4] + m[2]*n[5] + m[4], m[1]*n[4] + m[3]*n[5] + m[5],
	}
	for i, v := range product {
		product[i] = max(-far, min(far, v))
	}
	return product
}

func (m matrix) shifted(dx, dy float32) matrix {
	m[4] += m[0]*dx + m[2]*dy
	m[5] += m[1]*dx + m[3]*dy
	return m
}

func (m matrix) onlyMoves() bool { return m[0] == 1 && m[1] == 0 && m[2] == 0 && m[3] == 1 }

// bounds returns the rectangle around a transformed one.
func (m matrix) bounds(r rect) rect {
	if m.onlyMoves() {
		return r.moved(m[4], m[5])
	}
	out := rect{far, far, -far, -far}
	for _, corner := range [][2]float32{{r[left], r[top]}, {r[right], r[top]}, {r[left], r[bottom]}, {r[right], r[bottom]}} {
		at := m.shifted(corner[x], corner[y])
		out = out.union(rect{at[4], at[5], at[4], at[5]})
	}
	return out
}

// glyphScale is how much of their height letters keep, where letters squeezed to a sliver count as small too.
func (m matrix) glyphScale() float32 {
	if m.onlyMoves() {
		return 1
	}
	width := float32(math.Hypot(float64(m[0]), float64(m[1])))
	if width == 0 {
		return 0
	}
	return min(abs(m[0]*m[3]-m[1]*m[2])/width, 3*width)
}

// transformStep is one function of a transform.
type transformStep struct {
	linear matrix
	move   [2]length
	depth  float32
	flips  bool // it turns the box's back to the reader
}

// transform returns a box's own transform, given its size.
func (e *effects) transform(width, height float32) (m matrix, flips bool) {
	ox, oy := e.origin[x].of(width), e.origin[y].of(height)
	m = translation(ox, oy)
	for _, step := range e.steps {
		m = m.shifted(step.move[x].of(width), step.move[y].of(height)).times(step.linear)
		flips = flips != step.flips
	}
	return m.shifted(-ox, -oy), flips
}

func (s *styling) setTransform(value string) bool {
	var steps []transformStep
	var eye float32 // the distance of a perspective() so far
	for rest := value; rest != "" && value != "none"; {
		name, args, after, isCall := css.Call(rest)
		step, ok := s.transformStep(name, css.Fields(args))
		if !isCall || !ok {
			return false
		}
		if name == "perspective" {
			s.setPixels(&eye, args, "none")
		} else if eye > 0 && step.depth != 0 {
			scale := float32(0) // what is behind the eye is not seen
			if step.depth < eye {
				scale = eye / (eye - step.depth)
			}
			step.linear = matrix{scale, 0, 0, scale, 0, 0}
		}
		if rest = strings.TrimLeft(after, ", "); len(steps) == maxListItems { // fold the rest into one, without percentages
			last := &steps[len(steps)-1]
			last.linear = last.linear.shifted(step.move[x].px, step.move[y].px).times(step.linear)
		} else {
			steps = append(steps, step)
		}
	}
	if steps != nil {
		e := s.ownEffects()
		e.steps = append(e.steps, steps...)
	}
	return true
}

func (s *styling) setTranslate(value string) bool {
	return value == "none" || s.setTransform("translate("+value+")")
}

func (s *styling) setScale(value string) bool {
	return value == "none" || s.setTransform("scale("+value+")")
}

func (s *styling) setRotate(value string) bool {
	if axis, angle, _ := strings.Cut(value, " "); isOneOf(axis, "x y z") {
		return s.setTransform("rotate" + axis + "(" + angle + ")")
	} else if len(css.Fields(value)) == 4 {
		return s.setTransform("rotate3d(" + value + ")")
	}
	return value == "none" || s.setTransform("rotate("+value+")")
}

func (s *styling) transformStep(name string, args []string) (step transformStep, ok bool) {
	step.linear = identity
	if len(args) == 0 {
		return step, false
	}
	if kind, isMove := strings.CutPrefix(name, "translate"); isMove {
		for i, arg := range args {
			l, ok := s.length(arg)
			if !ok {
				return step, false
			}
			switch {
			case kind == "y":
				step.move[y] = l
			case i < 2 && kind != "z":
				step.move[i] = l
			default:
				step.depth = l.px
			}
		}
		return step, true
	}
	n := make([]float32, len(args), len(args)+1)
	for i, arg := range args {
		q, ok := s.font.Quantity(arg)
		isAngle := i == len(args)-1 && (strings.HasPrefix(name, "rotate") || strings.HasPrefix(name, "skew"))
		if !ok || isAngle && q.Kind != css.Angle && q.N != 0 && !s.unitless {
			return step, false
		}
		n[i] = float32(q.Of(1))
	}
	step.linear, step.flips, ok = linearStep(name, n)
	return step, ok
}

// linearStep flattens a transform function onto the screen.
func linearStep(name string, n []float32) (m matrix, flips, ok bool) {
	if name == "rotate3d" && len(n) == 4 {
		axis := slices.Index(n[:3], slices.MaxFunc(n[:3], func(a, b float32) int { return int(1000 * (abs(a) - abs(b))) }))
		name, n = "rotate"+"xyz"[max(0, axis):][:1], n[3:]
	}
	sin64, cos64 := math.Sincos(float64(n[0]) * math.Pi / 180)
	sin, cos := float32(sin64), float32(cos64)
	tan := max(-1e4, min(1e4, sin/cos))
	switch m = identity; {
	case name == "scalez" && n[0] == 0, name == "scale3d" && n[len(n)-1] == 0: // what cannot be inverted is not painted
		m[3] = 0
	case name == "scale" || name == "scale3d":
		m[0], m[3] = n[0], append(n, n[0])[1]
	case name == "scalex":
		m[0] = n[0]
	case name == "scaley":
		m[3] = n[0]
	case name == "rotate" || name == "rotatez":
		m = matrix{cos, sin, -sin, cos, 0, 0}
	case name == "rotatex":
		m[3], flips = cos, cos < 0
	case name == "rotatey":
		m[0], flips = cos, cos < 0
	case (name == "skew" || name == "skewx" || name == "skewy") && abs(tan) > 20: // letters become lines
		m[3] = 0
	case name == "matrix" && len(n) == 6:
		m = matrix(n)
	case name == "matrix3d" && len(n) == 16:
		m = matrix{n[0], n[1], n[4], n[5], n[12], n[13]}
	default:
		return m, false, isOneOf(name, "skew skewx skewy scalez perspective")
	}
	return m, flips, true
}

func (s *styling) setTransformOrigin(value string) {
	s.ownEffects().origin = s.point(css.Fields(value))
}

// point reads a position such as "left top" or "10px 50%".
func (s *styling) point(fields []string) [2]length {
	at := noEffects.origin
	for i, field := range fields[:min(2, len(fields))] {
		if side := slices.Index([]string{"left", "top", "right", "bottom"}, field); side >= 0 {
			at[side%2] = length{percent: float32(side / 2 * 100)}
		} else if l, ok := s.length(field); ok {
			at[i] = l
		}
	}
	return at
}

// shape is a clip, as the sides of the rectangle around it, measured from a box's top left corner.
type shape struct {
	sides [4]length
	set   bool
}

func (s shape) on(width, height float32) rect {
	return rect{s.sides[left].of(width), s.sides[top].of(height), s.sides[right].of(width), s.sides[bottom].of(height)}
}

func (l length) plus(m length, times float32) length {
	return length{px: l.px + m.px*times, percent: l.percent + m.percent*times}
}

var whole = length{percent: 100}

func (s *styling) setClip(value string) bool {
	if strings.HasPrefix(value, "rect(") {
		clip, ok := s.shape(value)
		s.ownEffects().clip = clip
		return ok
	}
	return value == "auto"
}

func (s *styling) setClipPath(value string) bool {
	clip, ok := s.shape(value)
	if ok {
		s.ownEffects().clipPath = clip
	} else if name, ref, _, _ := css.Call(value); name == "url" {
		s.ownEffects().clipRef = strings.TrimPrefix(css.Unquote(ref), "#")
	}
	return ok || value == "none" || strings.HasPrefix(value, "url(") || strings.HasSuffix(value, "-box") ||
		strings.HasPrefix(value, "path(") || strings.HasPrefix(value, "shape(")
}

func (s *styling) shape(value string) (shape, bool) {
	name, args, _, _ := css.Call(value)
	if name == "path" { // one with no room for a line and a turn encloses nothing
		return shape{set: true}, !strings.ContainsAny(args, "123456789")
	}
	args, _, _ = strings.Cut(args, " round ")
	args, center, _ := strings.Cut(args, " at ")
	var n []length
	for i, field := range css.Fields(args) {
		if l, ok := s.length(field); ok {
			n = append(n, l)
		} else if field == "auto" && name == "rect" {
			n = append(n, []length{{}, whole, whole, {}}[i%4])
		} else if field != "nonzero" && field != "evenodd" {
			return shape{}, false
		}
	}
	var sides [4]length
	switch {
	case name == "rect" && len(n) == 4:
		sides = [4]length{n[3], n[0], n[1], n[2]}
	case name == "inset" && len(n) > 0 && len(n) <= 4:
		n = fillSides(n, 4)
		sides = [4]length{n[3], n[0], whole.plus(n[1], -1), whole.plus(n[2], -1)}
	case name == "xywh" && len(n) == 4:
		sides = [4]length{n[0], n[1], n[0].plus(n[2], 1), n[1].plus(n[3], 1)}
	case (name == "circle" || name == "ellipse") && len(n) > 0:
		at, rx, ry := s.point(css.Fields(center)), n[0], n[len(n)-1]
		if name == "circle" { // a percentage is of the diagonal, which on a line of text is far more than its height
			ry.percent *= 20
		}
		sides = [4]length{at[x].plus(rx, -1), at[y].plus(ry, -1), at[x].plus(rx, 1), at[y].plus(ry, 1)}
	case name == "polygon" && len(n) >= 2 && len(n)%2 == 0:
		sides = polygonBounds(n)
	default:
		return shape{}, false
	}
	return shape{sides: sides, set: true}, true
}

// polygonBounds compares percentages as on a box of middling size. A polygon whose corners are on one line has no room.
func polygonBounds(n []length) [4]length {
	const size = 500
	sides := [4]length{n[x], n[y], n[x], n[y]}
	var area float32
	for i, l := range n {
		if axis := i % 2; l.of(size) < sides[axis].of(size) {
			sides[axis] = l
		} else if l.of(size) > sides[axis+2].of(size) {
			sides[axis+2] = l
		}
		if i%2 == 0 {
			area += abs((l.of(size)-n[x].of(size))*(n[(i+3)%len(n)].of(size)-n[y].of(size)) -
				(n[i+1].of(size)-n[y].of(size))*(n[(i+2)%len(n)].of(size)-n[x].of(size)))
		}
	}
	if area < 1 {
		return [4]length{}
	}
	return sides
}
