package limits

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"fetchproof/internal/fault"
)

const (
	redisTimeout = 500 * time.Millisecond
	redisRetry   = time.Second // between tries while it is down
)

// Shared is the Redis through which replicas share their limits. Each limit also counts
// for itself, so while Redis is down, or with a nil Shared, it holds for this replica alone.
type Shared struct {
	client  *redis.Client
	log     *slog.Logger
	retryAt atomic.Int64 // in Unix nanoseconds; 0 while Redis is up
}

// Connect returns the Redis at a redis://, rediss:// or unix:// URL. It need not be up yet.
func Connect(ctx context.Context, url string, log *slog.Logger) (*Shared, error) {
	options, err := redis.ParseURL(url)
	if err != nil { // its text may hold the password
		return nil, fault.New(fault.InputInvalid, "--redis is not a Redis URL").Then("Write it like redis://127.0.0.1:6379/0").Because(err)
	}
	options.MaxRetries, options.DialerRetries = -1, 1
	options.ContextTimeoutEnabled = true
	logging.Disable() // it would print a line for each failed dial; run logs the outage once
	s := &Shared{client: redis.NewClient(options), log: log}
	go s.run(ctx, "return 0", "")
	return s, nil
}

// Up reports whether Redis answered when it was last asked.
func (s *Shared) Up() bool { return s != nil && s.retryAt.Load() == 0 }

// Close ends the connections.
func (s *Shared) Close() {
	if s != nil {
		s.client.Close()
	}
}

// run evaluates a script on one key; ok is false if Redis gave no answer. The key is
// hashed, since Redis may write to disk and a key may be the name of a fetched host.
// A caller that goes away does not stop it: that would look like an outage.
func (s *Shared) run(ctx context.Context, script, key string, args ...any) (result int64, ok bool) {
	if s == nil || !s.worthTrying() {
		return 0, false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), redisTimeout)
	defer cancel()
	digest := sha256.Sum256([]byte(key))
	result, err := s.client.Eval(ctx, script, []string{fmt.Sprintf("fetchproof:%x", digest[:16])}, args...).Int64()
	if err != nil {
		if s.retryAt.Swap(time.Now().Add(redisRetry).UnixNano()) == 0 {
			s.log.Warn("Redis is down; this replica keeps its own limits", "error", err)
		}
		return 0, false
	}
	if s.retryAt.Swap(0) != 0 {
		s.log.Info("Redis is back; limits are shared again")
	}
	return result, true
}

// worthTrying lets one caller in each retry period find out whether an outage is over.
func (s *Shared) worthTrying() bool {
	at, now := s.retryAt.Load(), time.Now()
	return at == 0 || now.UnixNano() >= at && s.retryAt.CompareAndSwap(at, now.Add(redisRetry).UnixNano())
}

// redisNow starts a script. It sets now, in microseconds by Redis's clock, so that the replicas' clocks need not agree.
const redisNow = `
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
`
