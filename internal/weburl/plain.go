package weburl

import "strings"

// resolvePlain resolves the references that a browser would leave exactly as
// they are written. Most links are such, and the full parser costs 50 times more.
func (u URL) resolvePlain(ref string) (URL, bool) {
	if ref == "" || !unchanged(ref) {
		return URL{}, false
	}
	if scheme, rest, ok := strings.Cut(ref, "://"); ok && (scheme == "https" || scheme == "http") {
		end := strings.IndexAny(rest, "/?#")
		if end < 0 {
			end = len(rest)
		}
		return URL{Scheme: scheme, Host: rest[:end]}.withTarget(rest[end:]), plainName(rest[:end])
	}
	switch {
	case u.Host == "":
		return URL{}, false
	case ref[0] == '#':
		u.Fragment = ref
		return u, true
	case ref[0] == '/':
		return u.withTarget(ref), !strings.HasPrefix(ref, "//")
	case ref[0] == '.' || ref[0] == '?' || strings.Contains(ref, ":"):
		return URL{}, false
	}
	return u.withTarget(u.Path[:strings.LastIndexByte(u.Path, '/')+1] + ref), true
}

// unchanged reports whether ref has nothing to escape and no dot segment.
func unchanged(ref string) bool {
	for i := range len(ref) {
		switch c := ref[i]; {
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c >= '0' && c <= '9':
		case c == '.':
			if i > 0 && ref[i-1] == '/' {
				return false
			}
		case c == '%':
			if i+2 < len(ref) && ref[i+1] == '2' && ref[i+2]|0x20 == 'e' {
				return false
			}
		case strings.IndexByte("/-_~?=&#+,;:@!$()*", c) < 0:
			return false
		}
	}
	return true
}

// plainName reports whether host is a lower-case ASCII name that cannot be read as an address.
func plainName(host string) bool {
	for i := range len(host) {
		if c := host[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' {
			return false
		}
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= 'a' && !strings.Contains(host, "xn--")
}
