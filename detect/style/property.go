package style

import (
	"strings"

	"fetchproof/detect/style/css"
)

// property is a longhand. They are computed in this order, so each may use those before it.
type property uint8

const (
	pColorScheme property = iota
	pFontSize
	pColor
	pLineHeight
	pLetterSpacing
	pTextIndent
	pTextFill
	pStrokeColor
	pStrokeWidth
	pTextShadow
	pFill
	pFillOpacity
	pStroke
	pSVGStrokeWidth
	pTextAnchor
	pVisibility
	pWrap
	pCollapse
	pTextAlign
	pDirection
	pWritingMode
	pTextSecurity
	pFontSizeAdjust
	pDisplay // the first that is not inherited
	pPosition
	pFloat
	pOverflowX
	pOverflowY
	pBoxSizing
	pFlexGrow
	pFlexBasis
	pFlexDirection
	pGridRows
	pGridColumns
	pColumns
	pIntrinsicSize
	pClipMargin
	pGridRow
	pGridColumn
	pContentVisibility
	pContain
	pContainerType
	pContainerName
	pIsolation
	pBackface
	pTransformStyle
	pContent
	pMask
	pMaskSize
	pTransition
	pZIndex
	pOpacity
	pZoom
	pAspectRatio
	pLeft
	pTop
	pRight
	pBottom
	pMarginLeft
	pMarginTop
	pMarginRight
	pMarginBottom
	pPaddingLeft
	pPaddingTop
	pPaddingRight
	pPaddingBottom
	pWidth
	pHeight
	pMinWidth
	pMinHeight
	pMaxWidth
	pMaxHeight
	pBackgroundColor
	pBackgroundImage
	pBackgroundSize
	pBackgroundClip
	pBoxShadow
	pBorderTop
	pBorderBottom
	pTranslate
	pRotate
	pScale
	pTransform
	pTransformOrigin
	pClip
	pClipPath
	pFilter
	pBackdropFilter
	pBlend
	pAnimationName
	pAnimationDuration
	pAnimationDelay
	pAnimationCount
	pAnimationDirection
	pAnimationFill
	pAnimationState
	propertyCount
)

func (id property) inherits() bool { return id < pDisplay }

// longhand describes a property.
type longhand struct {
	names   string // its own, and others for it on a left-to-right page
	initial string
	// apply sets the property and returns true, or changes nothing if the value is invalid.
	apply func(s *styling, value string) bool
}

func (l *longhand) valid(value string) bool {
	return l.apply(&styling{computed: &computed{text: &inherited{}, effects: &noEffects}, font: css.DefaultFont}, value)
}

// keyword makes a property that is off for one list of words and on for another.
func keyword(off, on string, field func(*styling) *bool) func(*styling, string) bool {
	return func(s *styling, value string) bool {
		isOn := isOneOf(value, on)
		if !isOn && !isOneOf(value, off) {
			return false
		}
		*field(s) = isOn
		return true
	}
}

// isOneOf reports whether word is in a list of words with single spaces between them.
func isOneOf(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if candidate == word {
			return true
		}
	}
	return false
}

// anything makes a property that takes every value.
func anything(set func(s *styling, value string)) func(*styling, string) bool {
	return func(s *styling, value string) bool {
		set(s, value)
		return true
	}
}

// unread is for the animation properties, which are read from the winners.
func unread(*styling, string) bool { return true }

func inset(side int) func(*styling, string) bool {
	return func(s *styling, v string) bool { return s.setLength(&s.inset[side], v, "auto", true) }
}

func margin(side int) func(*styling, string) bool {
	return func(s *styling, v string) bool {
		if v == "0" {
			v = "0px"
		}
		return s.setLength(&s.margin[side], v, "auto", true)
	}
}

func padding(side int) func(*styling, string) bool {
	return func(s *styling, v string) bool { return s.setLength(&s.padding[side], v, "0", false) }
}

const contentSizes = "auto none fit-content min-content max-content stretch -webkit-fill-available -webkit-fit-content content"

var properties = [propertyCount]longhand{
	pColorScheme:    {"color-scheme", "normal", anything(func(s *styling, v string) { s.text.dark = isDarkOnly(v) })},
	pFontSize:       {"font-size", "medium", (*styling).setFontSize},
	pColor:          {"color", "canvastext", func(s *styling, v string) bool { return s.setColor(&s.text.color, v) }},
	pLineHeight:     {"line-height", "normal", (*styling).setLineHeight},
	pLetterSpacing:  {"letter-spacing", "normal", func(s *styling, v string) bool { return s.setPixels(&s.text.letterSpacing, v, "normal") }},
	pTextIndent:     {"text-indent", "0", func(s *styling, v string) bool { return s.setLength(&s.text.indent, v, "0", true) }},
	pTextFill:       {"-webkit-text-fill-color", "currentcolor", func(s *styling, v string) bool { return s.setInk(&s.text.fill, v) }},
	pStrokeColor:    {"-webkit-text-stroke-color", "currentcolor", func(s *styling, v string) bool { return s.setInk(&s.text.stroke, v) }},
	pStrokeWidth:    {"-webkit-text-stroke-width", "0", func(s *styling, v string) bool { return s.setPixels(&s.text.strokeWidth, v, "0") }},
	pTextShadow:     {"text-shadow", "none", (*styling).setTextShadow},
	pFill:           {"fill", "black", func(s *styling, v string) bool { return s.setSVGPaint(&s.text.svgFill, v) }},
	pFillOpacity:    {"fill-opacity", "1", func(s *styling, v string) bool { return s.setFraction(&s.text.fillOpacity, v) }},
	pStroke:         {"stroke", "none", func(s *styling, v string) bool { return s.setSVGPaint(&s.text.svgStroke, v) }},
	pSVGStrokeWidth: {"stroke-width", "1", anything(func(s *styling, v string) { s.text.unstroked = v == "0" || v == "0px" })},
	pTextAnchor:     {"text-anchor", "start", keyword("start", "middle end", func(s *styling) *bool { return &s.text.anchored })},
	pVisibility:     {"visibility", "visible", keyword("visible", "hidden collapse", func(s *styling) *bool { return &s.text.invisible })},
	pWrap:           {"text-wrap-mode text-wrap", "wrap", keyword("wrap balance pretty", "nowrap", func(s *styling) *bool { return &s.text.noWrap })},
	pCollapse: {"white-space-collapse", "collapse",
		keyword("collapse", "preserve preserve-breaks break-spaces", func(s *styling) *bool { return &s.text.pre })},
	pTextAlign: {"text-align", "start",
		keyword("start left justify", "center right end -webkit-center -webkit-right", func(s *styling) *bool { return &s.text.ragged })},
	pDirection: {"direction", "ltr", keyword("ltr", "rtl", func(s *styling) *bool { return &s.text.rightToLeft })},
	pWritingMode: {"writing-mode", "horizontal-tb",
		keyword("horizontal-tb", "vertical-rl vertical-lr sideways-rl sideways-lr tb-rl", func(s *styling) *bool { return &s.text.vertical })},
	pTextSecurity:   {"-webkit-text-security", "none", keyword("none", "disc circle square", func(s *styling) *bool { return &s.text.masked })},
	pFontSizeAdjust: {"font-size-adjust", "none", (*styling).setFontSizeAdjust},

	pDisplay:   {"display", "inline", (*styling).setDisplay},
	pPosition:  {"position", "static", (*styling).setPosition},
	pFloat:     {"float", "none", keyword("none", "left right inline-start inline-end", func(s *styling) *bool { return &s.floats })},
	pOverflowX: {"overflow-x overflow-inline", "visible", func(s *styling, v string) bool { return s.setOverflow(x, v) }},
	pOverflowY: {"overflow-y overflow-block", "visible", func(s *styling, v string) bool { return s.setOverflow(y, v) }},
	pBoxSizing: {"box-sizing", "content-box", keyword("content-box", "border-box", func(s *styling) *bool { return &s.borderBox })},
	pFlexGrow:  {"flex-grow", "0", anything(func(s *styling, v string) { s.grows = v != "0" })},
	pFlexBasis: {"flex-basis", "auto", func(s *styling, v string) bool { return s.setLength(&s.basis, v, contentSizes, false) }},
	pFlexDirection: {"flex-direction flex-flow", "row",
		anything(func(s *styling, v string) { s.column = strings.Contains(v, "column") })},
	pGridRows:      {"grid-template-rows", "none", anything(func(s *styling, v string) { s.noTracks[y] = isOneOf(v, "0fr 0 0px") })},
	pGridColumns:   {"grid-template-columns", "none", anything(func(s *styling, v string) { s.noTracks[x] = isOneOf(v, "0fr 0 0px") })},
	pColumns:       {"columns column-count column-width", "auto", anything(func(s *styling, v string) { s.hasColumns = v != "auto" })},
	pIntrinsicSize: {"contain-intrinsic-size contain-intrinsic-height", "none", anything((*styling).setIntrinsicSize)},
	pClipMargin:    {"overflow-clip-margin", "0px", anything((*styling).setClipMargin)},
	pGridRow:       {"grid-row-start", "auto", anything((*styling).addGridLine)},
	pGridColumn:    {"grid-column-start", "auto", anything((*styling).addGridLine)},
	pContentVisibility: {"content-visibility", "visible",
		keyword("visible auto", "hidden", func(s *styling) *bool { return &s.skipsContent })},
	pContain:        {"contain", "none", anything((*styling).setContain)},
	pContainerType:  {"container-type", "normal", anything((*styling).setContainerType)},
	pContainerName:  {"container-name", "none", anything(func(s *styling, v string) { s.ownEffects().containerNames = v })},
	pIsolation:      {"isolation", "auto", keyword("auto", "isolate", func(s *styling) *bool { return &s.isolated })},
	pBackface:       {"backface-visibility -webkit-backface-visibility", "visible", keyword("visible", "hidden", func(s *styling) *bool { return &s.oneSided })},
	pTransformStyle: {"transform-style", "flat", keyword("flat", "preserve-3d", func(s *styling) *bool { return &s.keeps3D })},
	pContent:        {"content", "normal", anything((*styling).setContent)},
	pMask:           {"mask-image mask -webkit-mask-image -webkit-mask", "none", anything((*styling).setMask)},
	pMaskSize:       {"mask-size -webkit-mask-size", "auto", anything((*styling).setMaskSize)},
	pTransition: {"transition transition-duration -webkit-transition", "none",
		anything(func(s *styling, v string) { s.transitions = strings.ContainsAny(v, "123456789") })},
	pZIndex:      {"z-index", "auto", (*styling).setZIndex},
	pOpacity:     {"opacity -webkit-opacity", "1", func(s *styling, v string) bool { return s.setFraction(&s.opacity, v) }},
	pZoom:        {"zoom", "1", (*styling).setZoom},
	pAspectRatio: {"aspect-ratio", "auto", anything((*styling).setAspectRatio)},

	pLeft:          {"left inset-inline-start", "auto", inset(left)},
	pTop:           {"top inset-block-start", "auto", inset(top)},
	pRight:         {"right inset-inline-end", "auto", inset(right)},
	pBottom:        {"bottom inset-block-end", "auto", inset(bottom)},
	pMarginLeft:    {"margin-left margin-inline-start", "0", margin(left)},
	pMarginTop:     {"margin-top margin-block-start", "0", margin(top)},
	pMarginRight:   {"margin-right margin-inline-end", "0", margin(right)},
	pMarginBottom:  {"margin-bottom margin-block-end", "0", margin(bottom)},
	pPaddingLeft:   {"padding-left padding-inline-start", "0", padding(left)},
	pPaddingTop:    {"padding-top padding-block-start", "0", padding(top)},
	pPaddingRight:  {"padding-right padding-inline-end", "0", padding(right)},
	pPaddingBottom: {"padding-bottom padding-block-end", "0", padding(bottom)},
	pWidth:         {"width inline-size", "auto", func(s *styling, v string) bool { return s.setLength(&s.size[x], v, contentSizes, false) }},
	pHeight:        {"height block-size", "auto", func(s *styling, v string) bool { return s.setLength(&s.size[y], v, contentSizes, false) }},
	pMinWidth:      {"min-width min-inline-size", "auto", func(s *styling, v string) bool { return s.setMinimum(x, v) }},
	pMinHeight:     {"min-height min-block-size", "auto", func(s *styling, v string) bool { return s.setMinimum(y, v) }},
	pMaxWidth:      {"max-width max-inline-size", "none", func(s *styling, v string) bool { return s.setLength(&s.maxSize[x], v, contentSizes, false) }},
	pMaxHeight:     {"max-height max-block-size", "none", func(s *styling, v string) bool { return s.setLength(&s.maxSize[y], v, contentSizes, false) }},

	pBackgroundColor: {"background-color", "transparent", func(s *styling, v string) bool { return s.setColor(&s.background.color, v) }},
	pBackgroundImage: {"background-image", "none", (*styling).setBackgroundImage},
	pBackgroundSize:  {"background-size", "auto", anything((*styling).setBackgroundSize)},
	pBackgroundClip: {"background-clip -webkit-background-clip", "border-box",
		anything(func(s *styling, v string) { s.background.onText = strings.HasPrefix(v, "text") })},
	pBorderTop:    {"", "", func(s *styling, v string) bool { return s.setThickBorder(top, v) }},
	pBorderBottom: {"", "", func(s *styling, v string) bool { return s.setThickBorder(bottom, v) }},
	pBoxShadow:    {"box-shadow", "none", anything((*styling).setBoxShadow)},

	pTranslate:       {"translate", "none", (*styling).setTranslate},
	pRotate:          {"rotate", "none", (*styling).setRotate},
	pScale:           {"scale", "none", (*styling).setScale},
	pTransform:       {"transform -webkit-transform", "none", (*styling).setTransform},
	pTransformOrigin: {"transform-origin", "center", anything((*styling).setTransformOrigin)},
	pClip:            {"clip", "auto", (*styling).setClip},
	pClipPath:        {"clip-path -webkit-clip-path", "none", (*styling).setClipPath},
	pFilter:          {"filter -webkit-filter", "none", (*styling).setFilter},
	pBackdropFilter:  {"backdrop-filter", "none", anything((*styling).setBackdropFilter)},
	pBlend:           {"mix-blend-mode", "normal", anything(func(s *styling, v string) { s.ownEffects().blend = strings.TrimPrefix(v, "normal") })},

	pAnimationName:      {"animation-name -webkit-animation-name", "none", unread},
	pAnimationDuration:  {"animation-duration", "0s", unread},
	pAnimationDelay:     {"animation-delay", "0s", unread},
	pAnimationCount:     {"animation-iteration-count", "1", unread},
	pAnimationDirection: {"animation-direction", "normal", unread},
	pAnimationFill:      {"animation-fill-mode -webkit-animation-fill-mode", "none", unread},
	pAnimationState:     {"animation-play-state", "running", unread},
}
