package selector

import (
	"strconv"
	"strings"

	"fetchproof/detect/style/css"
)

// pseudo reads the pseudo-class or pseudo-element whose first colon stands before i.
// Names that Chromium does not know are invalid, and take their whole rule with them.
func (p *parser) pseudo(s *Selector, text string, i int) (t test, weight Specificity, end int, ok bool) {
	element := i < len(text) && text[i] == ':'
	if element {
		i++
	}
	name, end := css.Name(text, i)
	name = strings.ToLower(name)
	args, isCall := "", end < len(text) && text[end] == '('
	if isCall {
		args, end = css.Inside(text, end)
	}
	switch {
	case element && name == "slotted":
		s.Part, t.kind = Slotted, isAnyOf
		t.list, ok = p.list(args, nil, false)
		weight = t.list.specificity().plus(byType)
	case element && name == "part":
		s.exposed = &test{kind: hasAttribute, name: "part", operator: '~', value: css.Trim(args)}
		weight, ok = byType, isCall
	case element || name == "before" || name == "after" || name == "first-line" || name == "first-letter":
		s.Part, ok = part(name)
		weight = byType
	case isCall:
		t, weight, ok = p.function(name, css.Uncomment(args))
	case name == "scope":
		t, _ = p.nesting()
		weight, ok = byClass, true
	default:
		t, ok = pseudoClass(name)
		weight = byClass
		s.Dormant = s.Dormant || t.kind == isInState && actionOf(name) != 0 && actionOf(name) != Check
		s.Stateful = s.Stateful || actionOf(name) != 0 || name == "open" || name == "defined"
	}
	return t, weight, end, ok
}

func part(name string) (Part, bool) {
	switch name {
	case "before":
		return Before, true
	case "after":
		return After, true
	case "first-line":
		return FirstLine, true
	case "details-content":
		return DetailsContent, true
	case "first-letter", "marker", "placeholder", "selection", "backdrop", "file-selector-button", "cue", "highlight",
		"target-text", "spelling-error", "grammar-error", "picker", "picker-icon", "checkmark", "column",
		"scroll-marker", "scroll-marker-group", "scroll-button":
		return OtherPart, true
	}
	return OtherPart, strings.HasPrefix(name, "-webkit-") || strings.HasPrefix(name, "view-transition")
}

func pseudoClass(name string) (test, bool) {
	switch name {
	case "first-child", "last-child", "first-of-type", "last-of-type":
		return test{kind: isNth, nth: &nth{b: 1, fromEnd: name[0] == 'l', ofType: strings.HasSuffix(name, "type")}}, true
	case "host":
		return test{kind: isHost}, true
	case "root", "empty", "only-child", "only-of-type", "link", "any-link", "-webkit-any-link", "defined", "open", "enabled", "disabled",
		"required", "optional", "read-only", "read-write", "placeholder-shown", "valid", "invalid", "default":
		return test{kind: isInState, name: name}, true
	case "visited", "indeterminate", "in-range", "out-of-range", "user-valid", "user-invalid", "autofill", "-webkit-autofill", "modal",
		"fullscreen", "-webkit-full-screen", "picture-in-picture", "past", "future", "window-inactive", "horizontal", "vertical",
		"decrement", "increment", "start", "end", "active-view-transition", "target-current":
		return test{kind: never}, true
	}
	return test{kind: isInState, name: name}, actionOf(name) != 0
}

func (p *parser) function(name, args string) (t test, weight Specificity, ok bool) {
	switch name {
	case "is", "where", "-webkit-any":
		t.kind = isAnyOf
		if t.list, ok = p.list(args, nil, true); name == "where" {
			return t, 0, ok
		}
	case "not":
		t.kind = isNoneOf
		t.list, ok = p.list(args, nil, false)
	case "has":
		t.kind = hasRelative
		t.list, ok = p.list(args, &test{kind: isAnchor}, false)
		ok = ok && !strings.Contains(args, ":has(")
	case "host", "host-context":
		t.kind, t.name, weight = isHost, name, byClass
		t.list, ok = p.list(args, nil, false)
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		formula, among, filtered := strings.Cut(args, " of ")
		t.kind, weight = isNth, byClass
		t.nth = &nth{fromEnd: strings.Contains(name, "last"), ofType: strings.HasSuffix(name, "type")}
		if ok = t.nth.parse(formula); ok && filtered {
			t.list, ok = p.list(among, nil, false)
		}
	case "lang":
		return test{kind: hasLanguage, value: strings.ToLower(css.Unquote(args))}, byClass, args != ""
	case "dir":
		return test{kind: hasDirection, value: strings.ToLower(args)}, byClass, args != ""
	case "state", "active-view-transition-type":
		return test{kind: never}, byClass, true
	}
	return t, weight.plus(t.list.specificity()), ok
}

func (n *nth) parse(formula string) bool {
	switch formula = strings.ToLower(strings.Join(strings.Fields(formula), "")); formula {
	case "odd":
		formula = "2n+1"
	case "even":
		formula = "2n"
	}
	a, b, hasStep := strings.Cut(formula, "n")
	switch {
	case !hasStep:
		a, b = "0", a
	case b == "":
		b = "0"
	}
	if a == "" || a == "+" || a == "-" {
		a += "1"
	}
	var errA, errB error
	n.a, errA = strconv.Atoi(a)
	n.b, errB = strconv.Atoi(b)
	return errA == nil && errB == nil
}

func (n *nth) includes(position int) bool {
	if n.a == 0 {
		return position == n.b
	}
	return (position-n.b)%n.a == 0 && (position-n.b)/n.a >= 0
}

// Action is something that a reader does to an element.
type Action uint8

// The actions.
const (
	Hover Action = iota + 1
	Focus
	Check
	Follow // a link that leads to it
)

func actionOf(pseudoClass string) Action {
	switch pseudoClass {
	case "hover", "active":
		return Hover
	case "focus", "focus-visible", "focus-within":
		return Focus
	case "checked":
		return Check
	case "target", "popover-open":
		return Follow
	}
	return 0
}
