package css

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// The screen that every page is judged on, in CSS pixels.
const (
	ScreenWidth  = 1280
	ScreenHeight = 800
)

const (
	maxNesting = 32  // of functions and brackets in one value
	huge       = 1e7 // browsers clamp lengths to about this
)

// Kind is the dimension of a quantity.
type Kind uint8

// The dimensions, each with the unit that it is kept in.
const (
	Number Kind = iota
	Length      // pixels, and percentages
	Angle       // degrees
	Time        // seconds
)

// Quantity is a number with its dimension. A length may have a part in percent.
type Quantity struct {
	N, Percent float64
	Kind       Kind
}

// Of resolves the quantity against the whole that its percentage refers to.
func (q Quantity) Of(whole float64) float64 { return q.N + q.Percent*whole/100 }

// Font holds the sizes that relative units refer to.
type Font struct{ Em, Rem float64 }

// DefaultFont is the font of a page that sets none, and of media queries.
var DefaultFont = Font{Em: 16, Rem: 16}

// Quantity evaluates a lower-case number, dimension or math function.
func (f Font) Quantity(s string) (Quantity, bool) {
	if s == "" || s[0] == '(' || s[0] > '9' && s[len(s)-1] != ')' {
		return Quantity{}, false
	}
	e := expression{font: f, s: s}
	q := e.operand()
	q.N, q.Percent = finite(q.N), finite(q.Percent)
	return q, !e.bad && e.i == len(s)
}

func finite(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return max(-huge, min(huge, n))
}

// expression is a cursor in the arguments of a math function.
type expression struct {
	font     Font
	s        string
	i, depth int
	bad      bool
}

func (e *expression) peek() byte {
	if e.i = SkipBlank(e.s, e.i); e.i < len(e.s) && !e.bad {
		return e.s[e.i]
	}
	return 0
}

func (e *expression) sum() Quantity {
	q := e.product()
	for op := e.peek(); op == '+' || op == '-'; op = e.peek() {
		spaced := IsSpace(e.s[e.i-1]) && e.i+1 < len(e.s) && IsSpace(e.s[e.i+1])
		e.i++
		r := e.product()
		if op == '-' {
			r.N, r.Percent = -r.N, -r.Percent
		}
		e.bad = e.bad || !spaced || q.Kind != r.Kind
		q.N, q.Percent = q.N+r.N, q.Percent+r.Percent
	}
	return q
}

func (e *expression) product() Quantity {
	q := e.operand()
	for op := e.peek(); op == '*' || op == '/'; op = e.peek() {
		e.i++
		r := e.operand()
		if op == '*' && q.Kind == Number {
			q, r = r, q
		}
		if op == '/' && r.Kind == q.Kind {
			q.Kind, r.Kind = Number, Number
		}
		if op == '/' {
			r.N = 1 / r.N
		}
		e.bad = e.bad || r.Kind != Number
		q.N, q.Percent = finite(q.N*r.N), finite(q.Percent*r.N)
	}
	return q
}

func (e *expression) operand() Quantity {
	e.peek()
	if q, ok := e.dimension(); ok {
		return q
	}
	var name string
	name, e.i = Name(e.s, e.i)
	if e.i == len(e.s) || e.s[e.i] != '(' {
		constant, ok := constants[name]
		e.bad = e.bad || !ok || e.depth == 0
		return Quantity{N: constant}
	}
	if e.depth++; e.depth > maxNesting {
		e.bad = true
		return Quantity{}
	}
	defer func() { e.depth-- }()
	if e.i++; name == "env" {
		return e.environment()
	}
	if word, end := Name(e.s, SkipBlank(e.s, e.i)); name == "round" && roundings[word] != nil && end < len(e.s) {
		name, e.i = word, end+1
	}
	args := append(make([]Quantity, 0, 3), e.sum())
	for e.peek() == ',' {
		e.i++
		args = append(args, e.sum())
	}
	e.closeBracket()
	return e.call(name, args)
}

var roundings = map[string]func(float64) float64{"round": math.Round, "nearest": math.Round, "up": math.Ceil, "down": math.Floor, "to-zero": math.Trunc}

var constants = map[string]float64{"pi": math.Pi, "e": math.E, "infinity": huge, "-infinity": -huge}

func (e *expression) closeBracket() {
	if e.peek() == ')' {
		e.i++
	} else if e.i < len(e.s) {
		e.bad = true
	}
}

// environment reads env(): a desktop screen has no insets, and other names take their fallback.
func (e *expression) environment() Quantity {
	var name string
	name, e.i = Name(e.s, SkipBlank(e.s, e.i))
	q := Quantity{Kind: Length}
	if e.peek() == ',' {
		e.i++
		if fallback := e.sum(); len(name) < 4 || name[:4] != "safe" {
			q = fallback
		}
	}
	e.closeBracket()
	return q
}

func (e *expression) call(name string, args []Quantity) Quantity {
	order := func(a, b Quantity) int {
		e.bad = e.bad || a.Kind != b.Kind
		return int(math.Copysign(1, a.Of(ScreenWidth)-b.Of(ScreenWidth)))
	}
	q := args[0]
	switch n := len(args); {
	case n == 1 && (name == "" || name == "calc" || name == "-webkit-calc"):
	case name == "min":
		q = slices.MinFunc(args, order)
	case name == "max":
		q = slices.MaxFunc(args, order)
	case name == "clamp" && n == 3:
		q = slices.MaxFunc([]Quantity{q, slices.MinFunc(args[1:], order)}, order)
	case name == "abs":
		q.N, q.Percent = math.Abs(q.N), math.Abs(q.Percent)
	case name == "sign":
		q = Quantity{N: float64(cmp.Compare(q.Of(1), 0))}
	case roundings[name] != nil:
		step := append(args, Quantity{N: 1})[1].N
		q.N = roundings[name](q.N/step) * step
	case (name == "mod" || name == "rem") && n == 2:
		q.N = math.Mod(q.N, args[1].N)
	case name == "pow" && n == 2:
		q.N = math.Pow(q.N, args[1].N)
	case name == "sqrt":
		q.N = math.Sqrt(q.N)
	case name == "sin" || name == "cos":
		if q.Kind == Angle {
			q.N *= math.Pi / 180
		}
		if name == "cos" {
			q.N += math.Pi / 2
		}
		q = Quantity{N: math.Sin(q.N)}
	default:
		e.bad = true
	}
	return q
}

// dimension reads a number and its unit, if one stands at the cursor.
func (e *expression) dimension() (Quantity, bool) {
	s, i := e.s, e.i
	digits := func(i int) int {
		for i < len(s) && s[i] >= '0' && s[i] <= '9' {
			i++
		}
		return i
	}
	signed := func(i int) int {
		if i < len(s) && (s[i] == '-' || s[i] == '+') {
			return i + 1
		}
		return i
	}
	end := digits(signed(i))
	if end < len(s) && s[end] == '.' && digits(end+1) > end+1 {
		end = digits(end + 1)
	}
	if end == signed(i) {
		return Quantity{}, false
	}
	if exponent := signed(end + 1); end < len(s) && s[end] == 'e' && digits(exponent) > exponent {
		end = digits(exponent)
	}
	n, _ := strconv.ParseFloat(s[i:end], 64) // out of range is infinite, which is clamped
	if end < len(s) && s[end] == '%' {
		e.i = end + 1
		return Quantity{Percent: n, Kind: Length}, true
	}
	var unit string
	unit, e.i = Name(s, end)
	size, kind := e.font.unit(unit)
	e.bad = e.bad || size < 0
	return Quantity{N: finite(n) * size, Kind: kind}, true
}

// unit returns the size of a unit, which is negative if there is no such unit.
func (f Font) unit(name string) (float64, Kind) {
	switch name {
	case "":
		return 1, Number
	case "px":
		return 1, Length
	case "em", "ic":
		return f.Em, Length
	case "rem", "ric":
		return f.Rem, Length
	case "ex", "ch", "cap":
		return f.Em / 2, Length
	case "rex", "rch", "rcap":
		return f.Rem / 2, Length
	case "lh":
		return f.Em * 1.2, Length
	case "rlh":
		return f.Rem * 1.2, Length
	case "vw", "svw", "lvw", "dvw", "vi", "vmax", "svmax", "lvmax", "dvmax", "cqw", "cqi", "cqmax":
		return ScreenWidth / 100.0, Length
	case "vh", "svh", "lvh", "dvh", "vb", "vmin", "svmin", "lvmin", "dvmin", "cqh", "cqb", "cqmin":
		return ScreenHeight / 100.0, Length
	}
	if fixed, ok := fixedUnits[name]; ok {
		return fixed.N, fixed.Kind
	}
	return -1, Number
}

var fixedUnits = map[string]Quantity{
	"pt": {N: 96.0 / 72, Kind: Length}, "pc": {N: 16, Kind: Length}, "in": {N: 96, Kind: Length},
	"cm": {N: 96 / 2.54, Kind: Length}, "mm": {N: 96 / 25.4, Kind: Length}, "q": {N: 96 / 101.6, Kind: Length},
	"deg": {N: 1, Kind: Angle}, "turn": {N: 360, Kind: Angle}, "rad": {N: 180 / math.Pi, Kind: Angle}, "grad": {N: 0.9, Kind: Angle},
	"s": {N: 1, Kind: Time}, "ms": {N: 0.001, Kind: Time},
	"dppx": {N: 1}, "x": {N: 1}, "dpi": {N: 1.0 / 96}, "dpcm": {N: 2.54 / 96},
}
