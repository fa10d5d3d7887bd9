package css

import (
	"slices"
	"strings"
)

// Truth is the value of a condition. What a browser does not understand is neither true nor false.
type Truth uint8

// The truths, in an order that makes min "and" and max "or".
const (
	False Truth = iota
	Unknown
	True
)

// TruthOf converts a boolean.
func TruthOf(b bool) Truth {
	if b {
		return True
	}
	return False
}

// Test judges one leaf of a condition: name(args), or (args) with no name.
type Test func(name, args string) Truth

// Holds evaluates a condition built with not, and, or and brackets.
func Holds(condition string, test Test) bool { return evaluate(condition, test, 0) == True }

func evaluate(s string, test Test, depth int) Truth {
	if rest, ok := cutWord(s, "not"); ok && depth < maxNesting {
		return True - evaluate(rest, test, depth+1)
	}
	result, joiner := True, "and"
	for {
		name, args, rest, ok := Call(s)
		if !ok || depth >= maxNesting {
			return Unknown
		}
		var truth Truth
		if _, _, _, nested := Call(args); name == "" && (nested || startsWithWord(args, "not")) {
			truth = evaluate(args, test, depth+1)
		} else {
			truth = test(strings.ToLower(name), args)
		}
		switch joiner {
		case "and":
			result = min(result, truth)
		case "or":
			result = max(result, truth)
		default:
			return Unknown
		}
		if rest == "" {
			return result
		}
		word, end := Name(rest, 0)
		joiner, s = strings.ToLower(word), Trim(rest[end:])
	}
}

func cutWord(s, word string) (string, bool) {
	if name, end := Name(s, 0); strings.EqualFold(name, word) && (end == len(s) || s[end] != '(') {
		return Trim(s[end:]), true
	}
	return s, false
}

func startsWithWord(s, word string) bool {
	_, ok := cutWord(s, word)
	return ok
}

// Media reports whether a list of media queries holds on the screen.
func Media(list string) bool {
	if list = strings.ToLower(Uncomment(list)); list == "" {
		return true
	}
	for query := range Commas(list) {
		if mediaQuery(query) == True {
			return true
		}
	}
	return false
}

func mediaQuery(query string) Truth {
	test := func(_, feature string) Truth { return Feature(feature, ScreenWidth) }
	query, _ = cutWord(query, "only")
	rest, negated := cutWord(query, "not")
	medium, end := Name(rest, 0)
	if medium == "" {
		return evaluate(query, test, 0)
	}
	truth := TruthOf(medium == "screen" || medium == "all")
	if condition, ok := cutWord(Trim(rest[end:]), "and"); ok {
		truth = min(truth, evaluate(condition, test, 0))
	} else if condition != "" {
		return Unknown
	}
	if negated {
		return True - truth
	}
	return truth
}

// keywordFeatures describes a desktop browser with a mouse, scripts on and no preferences set.
var keywordFeatures = map[string]string{
	"orientation": "landscape", "hover": "hover", "any-hover": "hover", "pointer": "fine", "any-pointer": "fine",
	"prefers-color-scheme": "light", "prefers-reduced-motion": "no-preference", "prefers-contrast": "no-preference",
	"prefers-reduced-transparency": "no-preference", "forced-colors": "none", "scripting": "enabled", "update": "fast",
	"display-mode": "browser", "color-gamut": "srgb", "dynamic-range": "standard", "overflow-block": "scroll", "overflow-inline": "scroll",
}

// Feature judges one lower-case media or container feature, such as "min-width: 40em", for the given width.
func Feature(feature string, width float64) Truth {
	if strings.ContainsAny(feature, "<>=") {
		return inRange(feature, width)
	}
	name, want, hasValue := strings.Cut(feature, ":")
	name, want = strings.TrimPrefix(Trim(name), "-webkit-"), Trim(want)
	if keyword, ok := keywordFeatures[name]; ok {
		return TruthOf(keyword == want || !hasValue && keyword != "none" && keyword != "no-preference")
	}
	operator := "="
	if rest, ok := strings.CutPrefix(name, "min-"); ok {
		name, operator = rest, ">="
	} else if rest, ok := strings.CutPrefix(name, "max-"); ok {
		name, operator = rest, "<="
	}
	if !hasValue {
		operator, want = ">", "0"
	}
	return inRange(name+operator+want, width)
}

// inRange judges a chain of comparisons, such as "400px <= width < 900px".
func inRange(chain string, width float64) Truth {
	terms := strings.FieldsFunc(chain, func(r rune) bool { return r == '<' || r == '>' || r == '=' })
	operators := strings.FieldsFunc(chain, func(r rune) bool { return r != '<' && r != '>' && r != '=' })
	isSize := slices.ContainsFunc(terms, func(t string) bool { return strings.HasSuffix(Trim(t), "width") })
	if len(terms) != len(operators)+1 {
		return Unknown
	}
	result := True
	for i, operator := range operators {
		left, leftOK := rangeTerm(Trim(terms[i]), width, isSize)
		right, rightOK := rangeTerm(Trim(terms[i+1]), width, isSize)
		if !leftOK || !rightOK {
			return Unknown
		}
		result = min(result, TruthOf(left < right && operator[0] == '<' || left > right && operator[0] == '>' ||
			left == right && strings.HasSuffix(operator, "=")))
	}
	return result
}

func rangeTerm(term string, width float64, isSize bool) (float64, bool) {
	switch term {
	case "width", "device-width", "inline-size":
		return width, true
	case "height", "device-height", "block-size":
		return ScreenHeight, true
	case "aspect-ratio", "device-aspect-ratio":
		return width / ScreenHeight, true
	case "resolution", "device-pixel-ratio", "transform-3d":
		return 1, true
	case "color":
		return 8, true
	case "monochrome", "grid", "color-index":
		return 0, true
	}
	if fields := Fields(term); len(fields) == 3 && fields[1] == "/" {
		term = "calc(" + term + ")"
	}
	q, ok := DefaultFont.Quantity(term)
	return q.N, ok && (!isSize || q.Kind == Length || q.N == 0)
}
