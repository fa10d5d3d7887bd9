package robots

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fetchproof/guard"
	"fetchproof/internal/fault"
	"fetchproof/internal/weburl"
)

const (
	maxBytes     = 512 << 10 // RFC 9309 asks for at least 500 KiB
	maxRedirects = 5
	maxWait      = 5 * time.Second
	cacheBytes   = 16 << 20
	keepRead     = 10 * time.Minute
	keepUnread   = 15 * time.Second
)

// File is what an origin's robots.txt says to us. One that is missing has no rules.
type File struct {
	Group
	URL      string
	Status   int      // 0 if there was no answer
	Problem  string   // why it could not be read, in our words; empty if it was read or is missing
	Sitemaps []string // as written
	Public   bool     // see guard.Response; pass it on when asking for the sitemaps
	// Err is set if our own limits or the caller ended the attempt, which says nothing about the site.
	Err  error
	size int
}

// Cache fetches each origin's robots.txt, and keeps it for a while in bounded memory.
type Cache struct {
	guard *guard.Guard
	files *otter.Cache[key, *File]
}

// key keeps what was read under an exemption from callers that have none.
type key struct {
	origin string
	public bool
}

// NewCache returns an empty cache that fetches through g.
func NewCache(g *guard.Guard) *Cache {
	return &Cache{g, otter.Must(&otter.Options[key, *File]{
		MaximumWeight: cacheBytes,
		Weigher:       func(k key, f *File) uint32 { return uint32(512 + 2*len(k.origin) + f.size) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[key, *File]) time.Duration {
			if e.Value.Problem != "" {
				return keepUnread
			}
			return keepRead
		}),
	})}
}

// Get returns the robots.txt for a URL's origin. Public is as in [guard.Request].
func (c *Cache) Get(ctx context.Context, u weburl.URL, public bool) *File {
	k := key{u.Origin(), public}
	if file, ok := c.files.GetIfPresent(k); ok {
		return file
	}
	u.Path, u.Query, u.Fragment = "/robots.txt", "", ""
	file := &File{URL: u.String(), Public: public}
	err := c.read(ctx, u, file)
	if err != nil {
		file.Problem = fault.From(err).What
	}
	if _, theirs := guard.FailureOf(err); err == nil || theirs && ctx.Err() == nil {
		c.files.Set(k, file)
	} else {
		file.Err = err
	}
	return file
}

func (c *Cache) read(ctx context.Context, u weburl.URL, file *File) error {
	// Most of the time allowed for a URL is left for the page itself.
	ctx, cancel := context.WithTimeout(ctx, min(maxWait, c.guard.Timeout()/2))
	defer cancel()
	response, err := c.guard.Get(ctx, guard.Request{URL: u, MaxRedirects: maxRedirects, Accept: "text/plain,*/*;q=0.8", Public: file.Public})
	if err != nil {
		return err
	}
	defer response.Close()
	file.Status, file.Public = response.Status, response.Public
	if response.Status == http.StatusNotFound || response.Status == http.StatusGone {
		return nil
	}
	if response.Status/100 != 2 {
		file.Problem = fmt.Sprintf("the server answered %d", response.Status)
		return nil
	}
	body, err := response.ReadUpTo(maxBytes)
	if err != nil {
		return err
	}
	if !response.Whole() {
		body = body[:bytes.LastIndexAny(body, "\r\n")+1] // half a rule would say something else
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), body)
	file.Group, file.Sitemaps = Parse(string(text))
	file.size = 2*len(text) + 48*len(file.rules)
	return err
}
