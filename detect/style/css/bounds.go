package css

import "strings"

var colorFunctions = []string{"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "color", "color-mix", "light-dark"}

// Intricate reports whether a value or condition nests too deep, or has a colour too
// long, for this package to evaluate. It would read as invalid, though a browser may apply it.
func Intricate(s string) bool {
	if len(s) < 2*maxNesting {
		return false
	}
	var open []int
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"', '\'', '\\':
			i = Skip(s, i) - 1
		case '(':
			if open = append(open, i); len(open) >= maxNesting {
				return true
			}
		case ')':
			if n := len(open) - 1; n >= 0 {
				if isLongColor(s[:open[n]], i-open[n]) {
					return true
				}
				open = open[:n]
			}
		}
	}
	return len(open) > 0 && isLongColor(s[:open[0]], len(s)-open[0])
}

// isLongColor takes what stands before a bracket, and the length of what is in it.
func isLongColor(before string, length int) bool {
	for i := 0; length+len("light-dark()") > maxColorBytes && i < len(colorFunctions); i++ {
		if name := colorFunctions[i]; strings.EqualFold(before[max(len(before)-len(name), 0):], name) {
			return true
		}
	}
	return false
}
