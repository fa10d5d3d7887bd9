package robots

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "fetchproof/internal/seeded"
	"fetchproof/internal/testsite"
	"fetchproof/internal/weburl"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		name, file, target string
		allowed            bool
		line               string
	}{
		{"no rules", "", "/a", true, ""},
		{"anyone", "User-agent: *\nDisallow: /a # why", "/ab", false, "Disallow: /a"},
		{"our group replaces anyone's", "User-agent: *\nDisallow: /\n\nUser-agent: FetchProof/2\nDisallow:", "/a", true, ""},
		{"another name", "User-agent: fetchproof-news\nDisallow: /", "/a", true, ""},
		{"groups merge", "User-agent: fetchproof\nDisallow: /x\nUser-agent: b\nDisallow: /y\nUser-agent: fetchproof\nDisallow: /a", "/a", false, "Disallow: /a"},
		{"a sitemap ends no group", "User-agent: fetchproof\nSitemap: https://a.example/s\nUser-agent: b\nDisallow: /", "/a", false, "Disallow: /"},
		{"rule before any group", "Disallow: /\nUser-agent: *", "/a", true, ""},
		{"longest wins", "user-agent: *\rallow: /a\rDISALLOW: /a/b", "/a/b/c", false, "DISALLOW: /a/b"},
		{"allow wins a tie", "User-agent: *\nAllow: /a\nDisallow: /a", "/a", true, "Allow: /a"},
		{"end mark", "User-agent: *\nDisallow: /*.pdf$", "/a.pdf?x", true, ""},
		{"query", "User-agent: *\nDisallow: /*?sort=", "/list?sort=1", false, "Disallow: /*?sort="},
		{"escapes", "User-agent: *\nDisallow: /%7ejos\u00e9", "/~jos%c3%a9", false, "Disallow: /%7ejos\u00e9"},
		{"an escaped slash is no slash", "User-agent: *\nDisallow: /a/b", "/a%2Fb", true, ""},
		{"an escaped star is a star", "User-agent: *\nDisallow: /a%2A", "/a*", false, "Disallow: /a%2A"},
		{"sloppy", "useragent *\n  disalow /a", "/a", false, "disalow /a"},
		{"the file itself", "User-agent: *\nDisallow: /", "/robots.txt", true, ""},
	} {
		group, _ := Parse(c.file)
		if allowed, line := group.Check(c.target); allowed != c.allowed || line != c.line {
			t.Errorf("%s: got %v by %q", c.name, allowed, line)
		}
	}
}

func TestMatchesAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, target := rapid.StringMatching(`[ab/*]{0,7}\$?`).Draw(t, "pattern"), rapid.StringMatching(`[ab/]{0,9}`).Draw(t, "target")
		if want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(target); matches(pattern, target) != want {
			t.Fatalf("want %v", want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a%2*b$\nAllow: /%\nCrawl-delay: NaN", "/ab%e")
	f.Fuzz(func(t *testing.T, file, target string) {
		group, _ := Parse(file)
		allowed, line := group.Check(target)
		if !strings.Contains(file, line) || !allowed && line == "" {
			t.Errorf("allowed %v by %q, which is no line of the file", allowed, line)
		}
		if d := group.CrawlDelay; d != nil && !(*d >= 0) {
			t.Errorf("crawl delay %v", *d)
		}
	})
}

func TestCache(t *testing.T) {
	const rules = "User-agent: *\nDisallow: /a\nSitemap: https://site.example/map.xml\n"
	for name, c := range map[string]struct {
		route            testsite.Route
		allowed, problem bool
	}{
		"read":      {route: testsite.Route{Body: rules}},
		"UTF-16":    {route: testsite.Route{Body: rules, Encoding: "utf-16"}},
		"bomb":      {route: testsite.Route{Body: rules + strings.Repeat("# filler\n", 1<<20) + "Allow: /a", Gzip: true}},
		"missing":   {route: testsite.Route{Status: 410}, allowed: true},
		"forbidden": {route: testsite.Route{Status: 403}, allowed: true, problem: true},
		"dropped":   {route: testsite.Route{Drop: true}, allowed: true, problem: true},
	} {
		t.Run(name, func(t *testing.T) {
			site := testsite.New(t, testsite.Routes{"/robots.txt": c.route})
			cache := NewCache(testsite.Guard(t, site))
			u, _ := weburl.Parse(site.Origin + "/a?b")
			file := cache.Get(t.Context(), u, false)
			if allowed, _ := file.Check("/a"); allowed != c.allowed || (file.Problem != "") != c.problem || (len(file.Sitemaps) == 0) != c.allowed {
				t.Errorf("allowed %v, problem %q, sitemaps %v", allowed, file.Problem, file.Sitemaps)
			}
			if cache.Get(t.Context(), u, false) != file || len(site.Requests()) != 1 {
				t.Errorf("not cached: %v", site.Requests())
			}
			if cache.Get(t.Context(), u, true).Status != 0 {
				t.Error("a caller without an exemption was given an internal host's file")
			}
		})
	}
}
