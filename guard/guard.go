// Package guard is the only code that fetches. On every hop it judges the URL,
// every address that the name resolves to, and the address that is dialled.
//
// It leaves out what a body means: robots.txt and meta refresh join a chain of
// hops through the callbacks of a [Request].
package guard

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// DefaultTimeout bounds the network time of one URL unless the operator says otherwise.
const DefaultTimeout = 20 * time.Second

const maxHeaderBytes = 256 << 10

// Config is the operator's policy. The zero value reaches the public web and nothing else.
type Config struct {
	AllowHosts []string // exempt from the address, port and literal-IP rules
	DenyHosts  []string // refused, even if allowed
	AllowOnly  bool     // refuse whatever AllowHosts does not name
	Proxy      string
	Timeout    time.Duration // for all the hops of one URL and its body
	UserAgent  string

	Resolver Resolver // nil is the system's
	Dialer   Dialer   // nil is the system's
	Gate     Gate     // nil lets every request through at once
}

// Resolver looks up a name, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Dialer connects to an address, as [net.Dialer] does.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Gate limits the requests that are under way to each host. A request is inside until its body is closed.
type Gate interface {
	Enter(ctx context.Context, host string) (leave func(), err error)
}

// Guard fetches what its policy permits. It is safe for concurrent use.
type Guard struct {
	config      Config
	allow, deny hostList
	proxy       *url.URL
	// Each kind of hop has its own connections, so that one opened under an
	// exemption can never serve a hop that has none.
	strict, exempt *http.Transport
}

// New checks a policy and returns its guard.
func New(config Config) (*Guard, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.UserAgent = cmp.Or(config.UserAgent, "fetchproof")
	if config.Resolver == nil {
		config.Resolver = net.DefaultResolver
	}
	if config.Timeout < 0 {
		return nil, fmt.Errorf("--timeout %s is negative: give a duration such as 20s", config.Timeout)
	}
	g := &Guard{config: config}
	var err error
	if g.allow, err = parseHosts(config.AllowHosts); err != nil {
		return nil, fmt.Errorf("--allow-host %w", err)
	}
	if g.deny, err = parseHosts(config.DenyHosts); err != nil {
		return nil, fmt.Errorf("--deny-host %w", err)
	}
	if config.Proxy != "" {
		g.proxy, err = url.Parse(config.Proxy)
		if err != nil || g.proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, g.proxy.Scheme) {
			// The value stays out of the message, as it may hold a password.
			return nil, fmt.Errorf("--proxy is not a proxy URL: give one such as http://proxy.example:3128 or socks5://proxy.example:1080")
		}
	}
	g.strict, g.exempt = g.transport(false), g.transport(true)
	return g, nil
}

func (g *Guard) transport(exempt bool) *http.Transport {
	t := &http.Transport{
		DialContext:            g.dialer(exempt),
		ForceAttemptHTTP2:      true,
		DisableCompression:     true, // Response decodes, so that it can count both sizes
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    32,
		IdleConnTimeout:        60 * time.Second,
		TLSHandshakeTimeout:    g.config.Timeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
	}
	if g.proxy != nil {
		t.Proxy = http.ProxyURL(g.proxy)
	}
	return t
}

// Timeout returns the network time that one URL may take.
func (g *Guard) Timeout() time.Duration { return g.config.Timeout }

// UserAgent returns the header that every request carries.
func (g *Guard) UserAgent() string { return g.config.UserAgent }

// Close drops the connections that are kept for reuse.
func (g *Guard) Close() {
	g.strict.CloseIdleConnections()
	g.exempt.CloseIdleConnections()
}
