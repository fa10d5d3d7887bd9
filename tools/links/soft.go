package links

import (
	_ "embed"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/language"

	"fetchproof/internal/doc"
	"fetchproof/internal/weburl"
	"fetchproof/tools/page"
	"fetchproof/tools/page/wording"
)

// The less a sign proves, the fewer words of its own a page may have for the sign to count.
const (
	bareWords  = 12
	fewWords   = 45
	thinWords  = 100
	shortWords = 250
)

//go:embed notfound.json
var notFoundData []byte

type notFoundTable struct {
	Version   string
	Sentences wording.List // say by themselves that a page is missing
	Labels    wording.List // say so if the rest of a title is padding
	Padding   wording.List
	Explains  wording.List // marks a text about missing pages
	Hints     wording.List // are reason to doubt
	ErrorPath wording.List // all of a path segment
	VaguePath wording.List // likewise, but real pages have it too
	FrontPath wording.List
	HomeTitle wording.List
}

var notFound = sync.OnceValue(func() *notFoundTable { return wording.MustLoad[notFoundTable](notFoundData) })

// sign is how strongly something says that a page is missing.
type sign uint8

const (
	noSign sign = iota
	weakSign
	strongSign
)

// judgeContent looks for a soft 404 behind a successful answer.
func (a *answer) judgeContent(o *page.Opened) {
	if o.Format != doc.HTML {
		a.judgeFile(o)
		return
	}
	s := readThinPage(o)
	if s.BodyWords < bareWords && !o.Whole() && o.Surveyed() < largeBody {
		a.Status, a.Note = Unreachable, "The server began to answer, but the page broke off or did not arrive in time."
		return
	}
	said := saysMissing(s)
	switch {
	case said == strongSign:
		a.Status, a.Note = Soft404, "The page says that it was not found."
		a.astray = o.Redirected() && !keepsName(a.asked, a.final)
	case o.Redirected() && a.judgeLanding(s, said):
		a.Status, a.astray = Soft404, true
	case s.Scripted():
		a.Note = "Scripts build this page, so its content was not seen; such sites may answer any address alike."
	case isFront(a.asked):
	default:
		canonical, declared := canonicalOf(o)
		claimsFront := declared && isFront(canonical) || notFound().HomeTitle.Is(wording.Parts(s.Title)...)
		a.doubted = a.doubted || said == weakSign || s.Words < thinWords*4/5 || s.NoIndex && s.Words < shortWords || claimsFront || namesFile(a.final)
	}
	if a.doubted {
		a.look = lookOf(o, a.asked)
	}
}

// readThinPage surveys a page until it has shown words of its own, as menus can fill its first part.
func readThinPage(o *page.Opened) *page.Survey {
	for more := true; more && o.Survey().Words < shortWords && o.Surveyed() < largeBody; {
		more = o.SurveyMore()
	}
	return o.Survey()
}

// judgeFile looks at what is not HTML: a short message, or a redirect to the front page.
func (a *answer) judgeFile(o *page.Opened) {
	const messageBytes = 200
	isText := o.Format == doc.Plain || o.Format == doc.JSON
	if isText && o.Whole() && o.Surveyed() < messageBytes && notFound().isLabel(wording.Fold(o.Survey().Text)) {
		a.Status, a.Note = Soft404, "The answer says that the page was not found."
	} else if o.Redirected() && isText && a.judgeLanding(o.Survey(), noSign) {
		a.Status, a.astray = Soft404, true
	}
	a.doubted = false
}

// saysMissing weighs a page's wording against how much else it says.
func saysMissing(s *page.Survey) sign {
	if s.StatedStatus == "404" || s.StatedStatus == "410" {
		return strongSign
	}
	table, titles := notFound(), wording.Parts(s.Title, s.Heading)
	labelled, stated := slices.ContainsFunc(titles, table.isLabel), table.Sentences.In(titles...)
	if s.Words >= shortWords {
		if labelled || stated {
			return weakSign
		}
		return noSign
	}
	body := wording.Fold(strings.Replace(s.Text, s.Heading, "", 1))
	inBody := table.Sentences.In(body)
	explains := table.Explains.In(titles...)
	teaches := explains || table.Explains.In(body)
	switch {
	case labelled && (s.Words < fewWords && !explains || !teaches && (s.Words < thinWords || inBody)),
		stated && !teaches && s.Words < fewWords,
		inBody && !teaches && s.Words < fewWords && (s.Heading == "" || table.onlyPadding(wording.Fold(s.Heading)) || s.Words < 2*bareWords && table.Hints.In(titles...)),
		s.Words < bareWords && s.Heading == "" && table.isLabel(body):
		return strongSign
	case labelled || stated || inBody || table.Labels.In(titles...) || table.Hints.In(titles...):
		return weakSign
	}
	return noSign
}

// isLabel reports whether a text says "not found" and nothing else.
func (t *notFoundTable) isLabel(text wording.Text) bool {
	rest := t.Labels.Strip(t.Sentences.Strip(text))
	return rest != text && t.onlyPadding(rest)
}

func (t *notFoundTable) onlyPadding(text wording.Text) bool { return t.Padding.Strip(text).Empty() }

// judgeLanding reports whether a redirect ended where sites send the visitors of
// missing pages, and sets the note. If only a probe can tell, it sets doubted.
func (a *answer) judgeLanding(s *page.Survey, said sign) bool {
	if errorAddress(a.asked) == noSign {
		if address := errorAddress(a.final); address == strongSign && (s.Words < shortWords || said != noSign || len(segments(a.final)) == 1) ||
			address == weakSign && s.Words < fewWords && !keepsName(a.asked, a.final) {
			a.Note = "The link redirects to an error page."
			return true
		}
	}
	if isFront(a.asked) || keepsName(a.asked, a.final) {
		return false
	}
	// A short link may well lead to another site's front page, and a fragment may be the page's new place.
	if isFront(a.final) && siteOf(a.asked) == siteOf(a.final) && a.final.Query == "" && len(a.final.Fragment) <= 1 {
		a.Note = "The link redirects to the front page."
		return true
	}
	a.doubted = isFront(a.final) || len(segments(a.final)) < len(segments(a.asked)) || errorAddress(a.final) != noSign
	return false
}

// segments returns the decoded parts of a URL's path.
func segments(u weburl.URL) []string {
	return strings.FieldsFunc(decoded(u.Path), func(r rune) bool { return r == '/' })
}

func decoded(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func stemOf(segment string) string { return strings.TrimSuffix(segment, path.Ext(segment)) }

// nameOf returns the words of the last part of a URL's path that is not an index file.
func nameOf(u weburl.URL) wording.Text {
	for _, segment := range slices.Backward(segments(u)) {
		if stem := stemOf(segment); stem != "index" {
			return wording.Fold(stem)
		}
	}
	return wording.Fold("")
}

// keepsName reports whether a redirect's target still has the link's name, in its host, path or fragment.
func keepsName(from, to weburl.URL) bool {
	name := nameOf(from)
	return !name.Empty() && wording.List{name}.In(wording.Fold(to.Host+decoded(to.Path+to.Fragment)))
}

// isFront reports whether a URL is a site's front page, in any language.
func isFront(u weburl.URL) bool {
	parts := segments(u)
	if len(parts) > 0 && isLocale(parts[0]) {
		parts = parts[1:]
	}
	return len(parts) == 0 || len(parts) == 1 && notFound().FrontPath.Is(wording.Fold(stemOf(parts[0])))
}

func isLocale(segment string) bool {
	if len(segment) != 2 && (len(segment) < 5 || len(segment) > 7 || segment[2] != '-' && segment[2] != '_') {
		return false
	}
	_, err := language.Parse(segment)
	return err == nil
}

// siteOf returns the domain that a URL's host was registered under, or else its authority.
func siteOf(u weburl.URL) string {
	isAddress := strings.HasPrefix(u.Host, "[") || strings.Trim(u.Host, "0123456789.") == ""
	if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Host); err == nil && !isAddress {
		return domain
	}
	return u.Authority()
}

// errorAddress says how strongly a URL looks like that of an error page.
func errorAddress(u weburl.URL) sign {
	table, parts := notFound(), segments(u)
	query := wording.Fold(u.Query)
	if strings.Contains(string(query), " aspxerrorpath ") || strings.Contains(string(query), " error 404 ") {
		return strongSign
	}
	if len(parts) == 0 {
		return noSign
	}
	name := nameOf(u)
	inErrorFolder := len(parts) == 1 || isLocale(parts[len(parts)-2]) || table.VaguePath.In(wording.Fold(parts[len(parts)-2]))
	switch {
	case table.ErrorPath.Is(name) && (name != " 404 " && name != " 410 " || inErrorFolder):
		return strongSign
	case table.ErrorPath.Is(name) || table.VaguePath.Is(name):
		return weakSign
	}
	return noSign
}

// namesFile reports whether a URL's extension promises something other than a page.
func namesFile(u weburl.URL) bool {
	return slices.Contains(strings.Fields(".pdf .zip .gz .tgz .png .jpg .jpeg .gif .svg .webp .mp3 .mp4 .docx .xlsx .pptx .csv .exe .dmg"), strings.ToLower(path.Ext(u.Path)))
}
