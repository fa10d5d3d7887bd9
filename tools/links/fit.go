package links

import (
	"slices"

	"fetchproof/internal/doc"
)

// fullResults is how many links may all keep every field in a compact result.
const fullResults = 15

// Omitted counts what a compact result left out to stay within its size.
type Omitted struct {
	Details    int `json:"details" desc:"Results that lost fields, or had long URLs cut."`
	NotChecked int `json:"not_checked" desc:"Further links that were not checked."`
}

// Compact shortens a result for a model. It sheds the least useful parts first, until fits says yes.
// Every checked link keeps its place and its status.
func (r *Result) Compact(fits func() bool) {
	if len(r.Results) > fullResults {
		for i, l := range r.Results {
			if l.Status == OK {
				r.Results[i] = Link{URL: l.URL, Status: OK, Line: l.Line}
			}
		}
	}
	if fits() {
		return
	}
	r.Omitted = &Omitted{}
	// A next call's worth of unchecked links is worth more than any detail, and the rest less.
	if r.keepUnchecked(maxLinks); fits() {
		return
	}
	r.Omitted.Details = len(r.Results)
	for _, shed := range []func(*Link){
		func(l *Link) { l.Meaning, l.Canonical, l.ContentType, l.SuggestionsFrom = "", "", "", "" },
		func(l *Link) { l.Hops, l.Redirects, l.Title = nil, nil, "" },
		(*Link).keepEssentials,
		func(*Link) { r.keepUnchecked(10) },
		func(l *Link) { l.clip(300) },
		func(l *Link) { l.Note, l.Anchor = "", l.Anchor.bare() },
		func(l *Link) { l.clip(120) },
		func(l *Link) { l.FinalURL, l.Suggestions, l.Anchor = "", nil, nil },
		func(l *Link) { l.clip(40) },
	} {
		for i := range r.Results {
			shed(&r.Results[i])
		}
		if fits() {
			return
		}
	}
	r.keepUnchecked(0)
}

func (r *Result) keepUnchecked(n int) {
	n = min(n, len(r.NotChecked))
	r.Omitted.NotChecked += len(r.NotChecked) - n
	r.NotChecked = r.NotChecked[:n]
}

func (l *Link) keepEssentials() {
	l.Suggestions, l.SuggestionsNote = l.Suggestions[:min(len(l.Suggestions), 1)], ""
	if l.FinalURL == l.URL {
		l.FinalURL = ""
	}
}

func (l *Link) clip(limit int) {
	l.URL, l.FinalURL = doc.Clip(l.URL, limit), doc.Clip(l.FinalURL, limit)
	l.Suggestions = slices.DeleteFunc(slices.Clone(l.Suggestions), func(s Suggestion) bool { return len(s.URL) > limit })
}

func (a *Anchor) bare() *Anchor {
	if a == nil {
		return nil
	}
	return &Anchor{ID: doc.Clip(a.ID, 60), Found: a.Found, Suggestions: a.Suggestions[:min(len(a.Suggestions), 1)]}
}
