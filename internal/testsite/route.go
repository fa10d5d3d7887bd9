package testsite

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

//go:embed template.html
var template string

// Article returns a short article with body in its middle and head in its head.
func Article(body, head string) string {
	return strings.NewReplacer("{{HEAD}}", head, "{{BODY}}", body).Replace(template)
}

// Routes maps a path, with or without its query, to its answer. "*" matches any other, and the rest are 404.
// In a body, header or redirect, {{ORIGIN}} stands for the site.
type Routes map[string]Route

// Route is how a path answers. The zero value is an empty HTML page.
type Route struct {
	Body     string             `json:"body"`
	Base64   string             `json:"base64"`
	Article  *string            `json:"article"` // with Head, the arguments of [Article]
	Head     string             `json:"head"`
	Status   int                `json:"status"`
	Headers  map[string]*string `json:"headers"` // nil removes one
	Type     string             `json:"type"`    // short for a Content-Type header
	Encoding string             `json:"encoding"`
	Gzip     bool               `json:"gzip"`
	Redirect string             `json:"redirect"`
	Delay    float64            `json:"delay"` // seconds
	Drop     bool               `json:"drop"`
	If       map[string]string  `json:"if"` // parts of request headers that choose Then over Else
	Then     *Route             `json:"then"`
	Else     *Route             `json:"else"`
	Turns    []Route            `json:"-"` // answers in turn, the last one from then on; a list in JSON
}

// UnmarshalJSON reads a route, or a list of them as its turns.
func (r *Route) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &r.Turns)
	}
	type fields Route
	return json.Unmarshal(data, (*fields)(r), json.RejectUnknownMembers(true))
}

// New starts a site for the length of a test.
func New(t testing.TB, routes Routes) *Site {
	var mu sync.Mutex
	asked := map[string]int{}
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route := routes.find(r.RequestURI)
		if len(route.Turns) > 0 {
			mu.Lock()
			route = route.Turns[min(asked[r.RequestURI], len(route.Turns)-1)]
			asked[r.RequestURI]++
			mu.Unlock()
		}
		if err := route.answer(w, r); err != nil {
			t.Errorf("route %s: %v", r.RequestURI, err)
		}
	}))
}

func (routes Routes) find(target string) Route {
	path, _, _ := strings.Cut(target, "?")
	for _, key := range []string{target, path, "*"} {
		if route, ok := routes[key]; ok {
			return route
		}
	}
	return Route{Status: http.StatusNotFound, Body: "<title>Not found</title>"}
}

func (r Route) answer(w http.ResponseWriter, request *http.Request) error {
	if r.If != nil {
		for name, part := range r.If {
			if !strings.Contains(request.Header.Get(name), part) {
				return r.Else.answer(w, request)
			}
		}
		return r.Then.answer(w, request)
	}
	if r.Delay > 0 {
		select {
		case <-time.After(time.Duration(r.Delay * float64(time.Second))):
		case <-request.Context().Done():
		}
	}
	if r.Drop {
		panic(http.ErrAbortHandler)
	}
	fill := strings.NewReplacer("{{ORIGIN}}", "http://"+request.Host).Replace
	body, err := r.payload(fill)
	header, status := w.Header(), http.StatusOK
	header.Set("Content-Type", cmp.Or(r.Type, "text/html; charset=utf-8"))
	if r.Redirect != "" {
		header.Set("Location", fill(r.Redirect))
		status = http.StatusFound
	}
	if r.Gzip {
		header.Set("Content-Encoding", "gzip")
		body = Gzip(body)
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	for name, value := range r.Headers {
		if header[http.CanonicalHeaderKey(name)] = nil; value != nil {
			header.Set(name, fill(*value))
		}
	}
	w.WriteHeader(cmp.Or(r.Status, status))
	_, _ = w.Write(body) // clients may hang up early
	return err
}

// payload returns the route's body before compression.
func (r Route) payload(fill func(string) string) ([]byte, error) {
	if r.Base64 != "" {
		return base64.StdEncoding.DecodeString(r.Base64)
	}
	text := r.Body
	if r.Article != nil {
		text = Article(*r.Article, r.Head)
	}
	body := []byte(fill(text))
	switch r.Encoding {
	case "":
		return body, nil
	case "utf-16":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(body)
	}
	encoding, err := htmlindex.Get(r.Encoding)
	if err != nil {
		return nil, err
	}
	return encoding.NewEncoder().Bytes(body)
}
