package style

import "fetchproof/detect/style/css"

// The axes and sides, as indexes. A side's opposite is two further on.
const (
	x, y                     = 0, 1
	left, top, right, bottom = 0, 1, 2, 3
)

// length is a computed length. The zero value is auto.
type length struct {
	px, percent float32
	set         bool
	relative    bool // it has a percentage, if only 0%
}

func (l length) of(whole float32) float32 { return l.px + l.percent*whole/100 }

// inherited holds the properties that pass from an element to its children, who share it until one changes something.
type inherited struct {
	variables     *variableScope
	shadows       *[]shadow
	fontSize      float32
	lineHeight    length // percent is of the font size
	letterSpacing float32
	indent        length
	color         css.Color
	fill          ink // -webkit-text-fill-color
	stroke        ink
	strokeWidth   float32
	svgFill       ink
	svgStroke     ink
	fillOpacity   float32
	unstroked     bool
	invisible     bool
	fixedSize     bool // the font size does not derive from the browser's default
	noWrap, pre   bool
	ragged        bool // lines need not start at the left
	rightToLeft   bool
	vertical      bool
	anchored      bool // SVG text does not start at its x
	masked        bool // letters are replaced by dots
	shrunk        bool // by font-size-adjust
	dark          bool
}

// ink is a colour that may follow the color property. The zero value does.
type ink struct {
	color   css.Color
	own     bool
	pattern bool // an SVG paint server, whose colours are unknown
}

type shadow struct {
	ink         ink
	reach, blur float32
}

// display is the kind of box that an element makes.
type display uint8

const (
	inline display = iota
	contents
	none
	inlineBlock
	inlineFlex
	inlineGrid
	blockFlow
	flowRoot
	flex
	grid
	table
	tableRow // and row group
	tableCell
)

type position uint8

const (
	static position = iota
	relative
	sticky
	absolute
	fixed
)

type overflow uint8

const (
	spills overflow = iota
	clips
	scrolls
)

// dependence is what a style depends on besides its rules and what it inherits.
type dependence uint8

const (
	onParent dependence = iota + 1
	onElement
)

// computed is an element's style. Elements with the same rules and the same inheritance share one.
type computed struct {
	text *inherited
	won  []winner
	tag  *tagDefaults

	display       display
	position      position
	overflow      [2]overflow
	dependence    dependence
	calm          bool
	floats        bool
	borderBox     bool
	grows         bool    // as a flex item
	column        bool    // as a flex container
	noTracks      [2]bool // as a grid, whose only column or row has no size
	hasColumns    bool
	intrinsic     float32 // the height under size containment
	replaced      bool    // content puts a picture in place of the children
	cell          string
	skipsContent  bool
	containsPaint bool
	containsSize  bool
	isContainer   bool
	isolated      bool
	oneSided      bool
	keeps3D       bool
	hasContent    bool
	maskedOut     bool
	transitions   bool
	animated      bool // by keyframes that never end, or that are in no sheet we have
	stacked       bool // z-index is not auto
	zIndex        int32
	opacity, zoom float32
	aspect        float32
	basis         length

	inset, margin, padding [4]length
	size, minSize, maxSize [2]length

	background background
	effects    *effects
}

// effects holds the rarer properties.
type effects struct {
	steps          []transformStep
	origin         [2]length
	clip, clipPath shape
	tint           tint
	blur           float32
	fade           float32 // how much filters take from the opacity
	filtered       bool
	blend          string
	containerNames string
	halo           float32 // how far a shadow spreads around the box
	rimWidth       float32 // of thick borders, above and below together
	rim            css.Color
	haloColor      css.Color
	frosted        bool   // it blurs what is behind it beyond reading
	clipRef        string // the id of an SVG clipPath
}

type background struct {
	color   css.Color
	stops   []css.Color // of gradients
	picture bool        // an image, whose colours are unknown
	partial bool        // the image may not fill the box
	onText  bool        // it is clipped to the letters
}

// winner is a declaration that won the cascade.
type winner struct {
	*declaration
	resolved string // its value, with variables put in
	from     *entry // nil unless it is in a rule
	priority priority
}

func (c *computed) winner(id property) *winner {
	for i := range c.won {
		if c.won[i].property == id {
			return &c.won[i]
		}
	}
	return nil
}

var noEffects = effects{origin: [2]length{{percent: 50}, {percent: 50}}, tint: untinted}

func (c *computed) outOfFlow() bool { return c.position >= absolute }

// arranges reports whether children are flex or grid items.
func (d display) arranges() bool { return d == flex || d == grid || d == inlineFlex || d == inlineGrid }

func (t *inherited) resolve(i ink) css.Color {
	if i.own {
		return i.color
	}
	return t.color
}

// advance estimates the width of a character.
func (t *inherited) advance() float32 { return max(0, t.fontSize*0.43+t.letterSpacing) }

func (t *inherited) line() float32 {
	if t.lineHeight.set {
		return t.lineHeight.of(t.fontSize)
	}
	return t.fontSize * 1.15
}
