package links

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"fetchproof/guard"
)

const (
	perHost = 10
	// shortWait is the longest Retry-After that is waited for.
	shortWait = 10 * time.Second
	// breather is the pause after a 429 that names no such wait.
	breather = 100 * time.Millisecond
	// recovery is how many good answers undo one step of backing off.
	recovery = 20

	noRetry time.Duration = -1
)

// shares is how much of a host's perHost each request takes at each step of backing off: 10, 5, 2 and 1 at a time.
var shares = [...]int64{1, 2, 5, 10}

// hosts paces the requests to each host. It knows a host only while something is using it.
type hosts struct {
	mu    sync.Mutex
	known map[string]*host
}

type host struct {
	name    string
	slots   *semaphore.Weighted
	strikes atomic.Int64 // time-outs and 429s in a row

	// Guarded by hosts.mu.
	users     int
	step      int // index in shares
	good      int // answers since the step changed
	notBefore time.Time
}

func (all *hosts) hold(name string) *host {
	all.mu.Lock()
	defer all.mu.Unlock()
	h := all.known[name]
	if h == nil {
		if h = (&host{name: name, slots: semaphore.NewWeighted(perHost)}); all.known == nil {
			all.known = map[string]*host{}
		}
		all.known[name] = h
	}
	h.users++
	return h
}

func (all *hosts) release(h *host) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if h.users--; h.users == 0 {
		delete(all.known, h.name)
	}
}

// turn is leave to have one request under way at a host.
type turn struct {
	hosts *hosts
	host  *host
	share int64
}

// take waits for a turn. If patient, it also sits out a pause that the host has asked for.
func (all *hosts) take(ctx context.Context, name string, patient bool) (turn, error) {
	t := turn{hosts: all, host: all.hold(name)}
	for {
		share, _ := all.pace(t.host)
		if err := t.host.slots.Acquire(ctx, share); err != nil {
			all.release(t.host)
			return turn{}, err
		}
		now, pause := all.pace(t.host)
		if now <= share && (pause <= 0 || !patient) {
			t.share = share
			return t, nil
		}
		t.host.slots.Release(share)
		if patient {
			_ = sleep(ctx, pause) // the next Acquire reports a context that has ended
		}
	}
}

func (all *hosts) pace(h *host) (share int64, pause time.Duration) {
	all.mu.Lock()
	defer all.mu.Unlock()
	return shares[h.step], time.Until(h.notBefore)
}

// end gives a turn back. The zero turn has nothing to give.
func (t turn) end() {
	if t.host != nil {
		t.host.slots.Release(t.share)
		t.hosts.release(t.host)
	}
}

func (all *hosts) timedOut(name string) {
	h := all.hold(name)
	h.strikes.Add(1)
	all.release(h)
}

// answered adapts a host's pace to an answer, and returns the wait after which to ask again, or noRetry.
func (all *hosts) answered(r *guard.Response) time.Duration {
	h := all.hold(r.URL.Host)
	defer all.release(h)
	all.mu.Lock()
	defer all.mu.Unlock()
	if r.Status != http.StatusTooManyRequests {
		h.strikes.Store(0)
		if h.good++; h.good >= recovery && h.step > 0 {
			h.step, h.good = h.step-1, 0
		}
		return noRetry
	}
	h.strikes.Add(1)
	h.step, h.good = min(h.step+1, len(shares)-1), 0
	wait := retryAfter(r.Header)
	if until := time.Now().Add(max(wait, breather)); until.After(h.notBefore) {
		h.notBefore = until
	}
	return wait
}

// retryAfter returns the wait that a header asks for if it is short, and otherwise noRetry.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 && seconds <= shortWait.Seconds() {
		return time.Duration(seconds * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil && time.Until(at) <= shortWait {
		return max(time.Until(at), 0)
	}
	return noRetry
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
