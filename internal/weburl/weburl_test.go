package weburl

import (
	"testing"

	"pgregory.net/rapid"

	_ "fetchproof/internal/seeded"
)

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		"example.com":                      "https://example.com/",
		" example.com:8080/a:b ":           "https://example.com:8080/a:b",
		"//example.com/a":                  "https://example.com/a",
		"[::1]:81":                         "https://[::1]:81/",
		"HTTP://Example.COM:80/a/../b c?#": "http://example.com/b%20c?#",
		"https://bücher.example/é#é":       "https://xn--bcher-kva.example/%C3%A9#%C3%A9",
		"http://0x7f.1":                    "http://127.0.0.1/",
		"mailto:a@example.com":             ErrScheme.Error(),
		"javascript:alert(1)":              ErrScheme.Error(),
		"http://user@example.com":          ErrCredentials.Error(),
		"http://example.com:99999":         ErrSyntax.Error(),
		"":                                 ErrSyntax.Error(),
	} {
		u, err := Parse(raw)
		got := u.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestLink(t *testing.T) {
	base, _ := Parse("https://example.com/docs/a?q")
	for ref, want := range map[string]string{
		"b": "https://example.com/docs/b", "#c": "https://example.com/docs/a?q#c", "mailto:a@example.com": "mailto:a@example.com",
		"java\nscript:run()": "", "data:text/html,a": "", "https://a:b@example.com/": "",
	} {
		if got, ok := base.Link(ref); got != want || ok != (want != "") {
			t.Errorf("%q: got %q", ref, got)
		}
	}
}

func agree(t interface{ Fatalf(string, ...any) }, ref string) {
	base, _ := Parse("https://example.com:81/docs/a?q#f")
	if quick, ok := base.resolvePlain(ref); ok {
		if full, err := base.resolveAny(ref); err != nil || full != quick {
			t.Fatalf("%q: the short cut gives %v, the parser %v (%v)", ref, quick, full, err)
		}
	}
}

func TestShortCutAgreesWithTheParser(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		agree(t, rapid.StringMatching(`(https?://|/|#|)([a-c.0/?#:@-]|%2e|xn--|0x){0,10}`).Draw(t, "ref"))
	})
}

func FuzzResolve(f *testing.F) {
	f.Add("https://a.example/b/c?d=e#f")
	f.Add("b/%2E./c")
	f.Fuzz(func(t *testing.T, ref string) { agree(t, ref) })
}
