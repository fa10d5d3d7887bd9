// Package robots reads robots.txt by RFC 9309 and says which line decides a
// path. It leaves out enforcing the answer, and waiting out a crawl delay.
package robots

import (
	"math"
	"strconv"
	"strings"
)

// Token is the name by which robots.txt addresses this product.
const Token = "fetchproof"

const maxSitemaps = 50

// Group is the rules for one user agent, merged from wherever the file gives them.
type Group struct {
	Agent      string   // as the file spells it; empty if no group applies
	CrawlDelay *float64 // seconds
	rules      []rule
}

type rule struct {
	line    string // as written, without its comment
	pattern string // canonical
	allow   bool
}

// Parse returns the group of a robots.txt that applies to [Token], and the sitemaps that the file names.
func Parse(text string) (group Group, sitemaps []string) {
	var own, anyone Group
	var forOwn, forAnyone, inRules bool
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.Trim(line, " \t")
		key, value := record(line)
		var add func(*Group)
		switch key {
		case "user-agent", "useragent", "user agent":
			if inRules {
				forOwn, forAnyone, inRules = false, false, false
			}
			if name := agent(value); name == "*" {
				forAnyone, anyone.Agent = true, name
			} else if strings.EqualFold(name, Token) {
				forOwn, own.Agent = true, name
			}
		case "allow", "disallow", "disalow", "dissallow", "dissalow":
			inRules = true
			if value != "" {
				add = func(g *Group) { g.rules = append(g.rules, rule{line, canonical(value, true), key == "allow"}) }
			}
		case "crawl-delay":
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 && !math.IsInf(seconds, 0) {
				add = func(g *Group) { g.CrawlDelay = &seconds }
			}
		case "sitemap":
			if value != "" && len(sitemaps) < maxSitemaps {
				sitemaps = append(sitemaps, value)
			}
		}
		if add != nil && forOwn {
			add(&own)
		} else if add != nil && forAnyone {
			add(&anyone)
		}
	}
	if own.Agent != "" {
		return own, sitemaps
	}
	return anyone, sitemaps
}

// record splits a line into its key, in lower case, and its value. Two words without a colon count too.
func record(line string) (key, value string) {
	key, value, ok := strings.Cut(line, ":")
	if !ok {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.Trim(key, " \t")), strings.Trim(value, " \t")
}

// agent returns the product token that starts a user-agent value, or "*".
func agent(value string) string {
	if value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t") {
		return "*"
	}
	rest := strings.TrimLeftFunc(value, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '-' || r == '_' })
	return value[:len(value)-len(rest)]
}

// Check says whether a path, with its query, may be fetched, and by which line. The
// longest pattern wins, and Allow wins a tie. The line is empty if none matches.
func (g *Group) Check(target string) (allowed bool, line string) {
	if target == "/robots.txt" {
		return true, ""
	}
	target = canonical(target, false)
	best := rule{allow: true}
	for _, r := range g.rules {
		outranks := len(r.pattern) > len(best.pattern) || len(r.pattern) == len(best.pattern) && r.allow
		if outranks && matches(r.pattern, target) {
			best = r
		}
	}
	return best.allow, best.line
}

// matches takes each piece between stars at its first place, which never needs undoing.
func matches(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, more := strings.Cut(pattern, "*")
	target, ok := strings.CutPrefix(target, piece)
	for ok && more {
		if piece, pattern, more = strings.Cut(pattern, "*"); !more && anchored {
			return strings.HasSuffix(target, piece)
		}
		_, target, ok = strings.Cut(target, piece)
	}
	return ok && (!anchored || target == "")
}

// canonical spells a path or a pattern so that equal octets compare equal:
// unreserved characters bare, reserved ones as written, all others escaped. Only
// a pattern keeps a bare *, or a bare $ at its end.
func canonical(s string, isPattern bool) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	out.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		bare := strings.IndexByte(":/?[]@!&()+,;=", c) >= 0 || isPattern && (c == '*' || c == '$' && i == len(s)-1)
		if c == '%' && i+2 < len(s) {
			if octet, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(octet), i+2
			}
		}
		if bare || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || strings.IndexByte("-._~", c) >= 0 {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}
