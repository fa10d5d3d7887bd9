package limits

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	hostPatience = 10 * time.Second
	// leaseLife frees the places of a replica that died. No call lasts as long.
	leaseLife = time.Minute
)

// Hosts caps the requests at a time to any one target host, so that
// callers cannot turn the server against a site. It is a guard.Gate.
type Hosts struct {
	places int
	shared *Shared

	mu    sync.Mutex
	lines map[string]*line // only of hosts that are being asked
}

type line struct {
	places *semaphore.Weighted
	users  int // holding a place or waiting for one
}

// NewHosts returns a cap of places requests for each host.
func NewHosts(places int, shared *Shared) *Hosts {
	return &Hosts{places: places, shared: shared, lines: map[string]*line{}}
}

// Enter waits its turn for a place at host, and refuses if that takes too long.
func (h *Hosts) Enter(ctx context.Context, host string) (leave func(), err error) {
	host = strings.TrimSuffix(host, ".")
	giveUp := time.Now().Add(hostPatience)
	own := h.join(host)
	if err = queue(ctx, own.places, 1, hostPatience); err == nil {
		var end func()
		if end, err = h.lease(ctx, host, giveUp); err == nil {
			return sync.OnceFunc(func() {
				end()
				own.places.Release(1)
				h.part(host)
			}), nil
		}
		own.places.Release(1)
	}
	h.part(host)
	// Time that ran out in our line must not be blamed on the site.
	if !errors.Is(err, context.Canceled) {
		err = refuse(HostBusy, 5*time.Second, fmt.Sprintf("this server already has %d requests open to that host", h.places))
	}
	return nil, err
}

func (h *Hosts) join(host string) *line {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lines[host] == nil {
		h.lines[host] = &line{places: semaphore.NewWeighted(int64(h.places))}
	}
	h.lines[host].users++
	return h.lines[host]
}

func (h *Hosts) part(host string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lines[host].users--; h.lines[host].users == 0 {
		delete(h.lines, host)
	}
}

const (
	// rankScript puts a ticket in the line of all replicas, once, and returns how many stand before it.
	rankScript = redisNow + `
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[2] * 1000)
redis.call('ZADD', KEYS[1], 'NX', now, ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
return redis.call('ZRANK', KEYS[1], ARGV[1])`
	leaveScript = `return redis.call('ZREM', KEYS[1], ARGV[1])`
)

// lease waits for a place in the line that all replicas share, first come first served.
func (h *Hosts) lease(ctx context.Context, host string, giveUp time.Time) (end func(), err error) {
	if h.shared == nil {
		return func() {}, nil
	}
	key, ticket := "host "+host, rand.Text()
	end = func() { h.shared.run(ctx, leaveScript, key, ticket) }
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		ahead, ok := h.shared.run(ctx, rankScript, key, ticket, leaseLife.Milliseconds())
		if !ok || ahead < int64(h.places) {
			return end, nil
		}
		if time.Now().After(giveUp) {
			end()
			return nil, errNoTurn
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			end()
			return nil, ctx.Err()
		}
	}
}
