package pdfium

import "math"

// Box is an upright rectangle with X0 <= X1 and Y0 <= Y1.
type Box struct{ X0, Y0, X1, Y1 float64 }

// Width is negative for the meeting of two boxes that are apart.
func (b Box) Width() float64 { return b.X1 - b.X0 }

// Height is negative for the meeting of two boxes that are apart.
func (b Box) Height() float64 { return b.Y1 - b.Y0 }

// Area is 0 for the meeting of two boxes that are apart.
func (b Box) Area() float64 { return max(b.Width(), 0) * max(b.Height(), 0) }

// Meet returns what two boxes share.
func (b Box) Meet(c Box) Box {
	return Box{max(b.X0, c.X0), max(b.Y0, c.Y0), min(b.X1, c.X1), min(b.Y1, c.Y1)}
}

// Join returns the box around two boxes.
func (b Box) Join(c Box) Box {
	return Box{min(b.X0, c.X0), min(b.Y0, c.Y0), max(b.X1, c.X1), max(b.Y1, c.Y1)}
}

// Touches reports whether two boxes share any area.
func (b Box) Touches(c Box) bool { return b.Y0 < c.Y1 && c.Y0 < b.Y1 && b.X0 < c.X1 && c.X0 < b.X1 }

// Holds reports whether the centre of c lies in b.
func (b Box) Holds(c Box) bool {
	x, y := (c.X0+c.X1)/2, (c.Y0+c.Y1)/2
	return b.X0 <= x && x <= b.X1 && b.Y0 <= y && y <= b.Y1
}

// Matrix maps (x, y) to (Ax + Cy + E, Bx + Dy + F).
type Matrix struct{ A, B, C, D, E, F float64 }

// Identity changes nothing.
var Identity = Matrix{A: 1, D: 1}

// Then returns the matrix that applies m and then n.
func (m Matrix) Then(n Matrix) Matrix {
	e, f := n.Point(m.E, m.F)
	return Matrix{finite(m.A*n.A + m.B*n.C), finite(m.A*n.B + m.B*n.D), finite(m.C*n.A + m.D*n.C), finite(m.C*n.B + m.D*n.D), finite(e), finite(f)}
}

// Point maps a point.
func (m Matrix) Point(x, y float64) (float64, float64) {
	return m.A*x + m.C*y + m.E, m.B*x + m.D*y + m.F
}

// Box returns the box around the image of b.
func (m Matrix) Box(b Box) Box {
	x, y := m.Point((b.X0+b.X1)/2, (b.Y0+b.Y1)/2)
	w := (math.Abs(m.A)*b.Width() + math.Abs(m.C)*b.Height()) / 2
	h := (math.Abs(m.B)*b.Width() + math.Abs(m.D)*b.Height()) / 2
	return Box{x - w, y - h, x + w, y + h}
}
