package style

import (
	"slices"
	"strings"

	"fetchproof/detect/style/css"
)

func shorthands() map[string]syntax {
	table := map[string]syntax{
		"overflow":            {[]property{pOverflowX, pOverflowY}, repeated(pOverflowX, 2)},
		"font":                {[]property{pFontSize, pLineHeight}, splitFont},
		"white-space":         {[]property{pCollapse, pWrap}, splitWhiteSpace},
		"flex":                {[]property{pFlexGrow, pFlexBasis}, splitFlex},
		"-webkit-text-stroke": {[]property{pStrokeWidth, pStrokeColor}, splitStroke},
		"container":           {[]property{pContainerName, pContainerType}, slashed("normal")},
		"grid-area":           {[]property{pGridRow, pGridColumn}, slashed("")},
		"grid-row":            {[]property{pGridRow}, slashed("")},
		"grid-column":         {[]property{pGridColumn}, slashed("")},
		"background":          {[]property{pBackgroundColor, pBackgroundImage, pBackgroundSize, pBackgroundClip}, splitBackground},
		"border":              {[]property{pBorderTop, pBorderBottom}, thickBorder},
		"border-top":          {[]property{pBorderTop}, thickBorder},
		"border-bottom":       {[]property{pBorderBottom}, thickBorder},
		"animation": {[]property{
			pAnimationName, pAnimationDuration, pAnimationDelay, pAnimationCount, pAnimationDirection, pAnimationFill, pAnimationState,
		}, splitAnimation},
	}
	table["-webkit-animation"] = table["animation"]
	for name, first := range map[string]property{"inset": pLeft, "margin": pMarginLeft, "padding": pPaddingLeft} {
		table[name] = syntax{[]property{first + top, first + right, first + bottom, first + left}, repeated(first, 4)}
		table[name+"-inline"] = syntax{[]property{first + left, first + right}, repeated(first, 2)}
		table[name+"-block"] = syntax{[]property{first + top, first + bottom}, repeated(first, 2)}
	}
	return table
}

// repeated splits a value into n of one kind, filling in the missing ones as margin does.
func repeated(kind property, n int) func(string) []string {
	return func(value string) []string {
		fields := css.Fields(value)
		if len(fields) == 0 || len(fields) > n {
			return nil
		}
		if kind == pOverflowX && !properties[kind].valid(fields[len(fields)-1]) {
			return nil
		}
		return fillSides(fields, n)
	}
}

func fillSides[T any](values []T, n int) []T {
	for len(values) < n {
		values = append(values, values[max(0, len(values)-2)])
	}
	return values
}

// slashed splits a value at its first slashes. A missing second part is the fallback, or else the first part again.
func slashed(fallback string) func(string) []string {
	return func(value string) []string {
		first, rest, _ := strings.Cut(value, "/")
		second, _, _ := strings.Cut(rest, "/")
		for _, candidate := range []string{second, fallback, first} {
			if second = css.Trim(candidate); second != "" {
				break
			}
		}
		return []string{css.Trim(first), second}
	}
}

func isQuantity(field string, kind css.Kind) bool {
	q, ok := css.DefaultFont.Quantity(field)
	return ok && q.Kind == kind
}

func splitFont(value string) []string {
	if isOneOf(value, "caption icon menu message-box small-caption status-bar") {
		return []string{"13px", "normal"}
	}
	fields := css.Fields(value)
	i := slices.IndexFunc(fields, func(f string) bool {
		return f == "0" || isQuantity(f, css.Length) || fontSizes[f] > 0 || f == "smaller" || f == "larger"
	})
	switch {
	case i < 0 || i == len(fields)-1:
		return nil
	case fields[i+1] != "/":
		return []string{fields[i], "normal"}
	case i+3 < len(fields):
		return []string{fields[i], fields[i+2]}
	}
	return nil
}

func splitWhiteSpace(value string) []string {
	switch value {
	case "normal":
		return []string{"collapse", "wrap"}
	case "nowrap":
		return []string{"collapse", "nowrap"}
	case "pre":
		return []string{"preserve", "nowrap"}
	case "pre-wrap", "pre-line", "break-spaces", "preserve":
		return []string{"preserve", "wrap"}
	}
	return nil
}

func splitFlex(value string) []string {
	fields := css.Fields(value)
	switch {
	case value == "none" || len(fields) == 0:
		return []string{"0", "auto"}
	case !isQuantity(fields[0], css.Number):
		return []string{"1", fields[0]}
	case len(fields) == 3 || !isQuantity(fields[len(fields)-1], css.Number):
		return []string{fields[0], fields[len(fields)-1]}
	}
	return []string{fields[0], "0%"}
}

func splitStroke(value string) []string {
	parts := []string{"0", "currentcolor"}
	for _, field := range css.Fields(value) {
		switch {
		case field == "0" || isQuantity(field, css.Length):
			parts[0] = field
		case isOneOf(field, "thin medium thick"):
			parts[0] = "1px"
		default:
			parts[1] = field
		}
	}
	return parts
}

// thickBorder keeps only a border whose width has two digits: one that a line of text could stand on or under.
func thickBorder(value string) []string {
	if len(value) < 2 || strings.Trim(value[:2], "0123456789") != "" || !strings.Contains(value, "solid") {
		return nil
	}
	return []string{value, value}
}

const backgroundKeywords = "none left right top bottom center repeat repeat-x repeat-y no-repeat space round scroll fixed local " +
	"border-box padding-box content-box cover contain auto"

func splitBackground(value string) []string {
	parts := []string{"transparent", "none", "auto", "border-box"}
	var images []string
	fields := css.Fields(value)
	for i, field := range fields {
		name, _, _, _ := css.Call(field)
		_, isSize := css.DefaultFont.Quantity(field)
		switch {
		case name == "url" || strings.HasSuffix(name, "gradient") || strings.HasSuffix(name, "image-set") || name == "paint":
			if strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "-webkit-") {
				return nil
			}
			images = append(images, field)
		case field == "/" && i+1 < len(fields):
			parts[2] = fields[i+1]
		case field == "text":
			parts[3] = field
		case isSize || isOneOf(field, backgroundKeywords):
		default:
			if _, ok := (css.Palette{}).Color(field); !ok {
				return nil
			}
			parts[0] = field
		}
	}
	if images != nil {
		parts[1] = strings.Join(images, ",")
	}
	return parts
}

func splitAnimation(value string) []string {
	lists := make([][]string, 7)
	for one := range css.Commas(value) {
		parts := [...]string{"none", "0s", "0s", "1", "normal", "none", "running"}
		time := 1
		for _, field := range css.Fields(one) {
			switch {
			case isQuantity(field, css.Time):
				parts[time], time = field, 2
			case field == "infinite" || isQuantity(field, css.Number):
				parts[3] = field
			case isOneOf(field, "normal reverse alternate alternate-reverse"):
				parts[4] = field
			case isOneOf(field, "forwards backwards both"):
				parts[5] = field
			case isOneOf(field, "running paused"):
				parts[6] = field
			case !strings.Contains(field, "(") && !isOneOf(field, "none linear ease ease-in ease-out ease-in-out step-start step-end"):
				parts[0] = field
			}
		}
		for i, part := range parts {
			lists[i] = append(lists[i], part)
		}
	}
	values := make([]string, len(lists))
	for i, list := range lists {
		values[i] = strings.Join(list, ",")
	}
	return values
}
