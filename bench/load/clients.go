package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"fetchproof/bench/rig"
)

// The outcomes that are not errors in themselves. Any other is named by its status or code.
const (
	served     = "served"
	unreadable = "unreadable page" // the right answer for a saved login wall or challenge
	refused    = "refused (429)"
)

// tally is what the clients saw.
type tally struct {
	outcomes map[string]int
	times    map[string][]time.Duration
}

// errors counts the calls that failed. Only under overload is a refusal not one.
func (t *tally) errors(overload bool) (n int) {
	for outcome, count := range t.outcomes {
		if outcome != served && outcome != unreadable && (outcome != refused || !overload) {
			n += count
		}
	}
	return n
}

// load has each client ask for one URL after another. A refused one is back in a tenth of a second.
func load(server *rig.Server, urls []string, clients int, duration time.Duration) *tally {
	transport := &http.Transport{MaxIdleConnsPerHost: clients}
	defer transport.CloseIdleConnections()
	client := &http.Client{Transport: transport, Timeout: time.Minute}
	t := &tally{outcomes: map[string]int{}, times: map[string][]time.Duration{}}
	end := time.Now().Add(duration)
	var calls atomic.Int64
	var mu sync.Mutex
	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			var reply bytes.Buffer
			for n := calls.Add(1); n <= maxCalls && time.Now().Before(end); n = calls.Add(1) {
				start := time.Now()
				outcome := fetch(client, server, urls[int(n)%len(urls)], &reply)
				mu.Lock()
				t.outcomes[outcome]++
				t.times[outcome] = append(t.times[outcome], time.Since(start))
				mu.Unlock()
				if outcome != served {
					time.Sleep(100 * time.Millisecond)
				}
			}
		})
	}
	running.Wait()
	return t
}

type arguments struct {
	URL string `json:"url"`
}

// fetch makes one call. The clients share the server's cores, so a reply is searched and not parsed.
func fetch(client *http.Client, server *rig.Server, url string, reply *bytes.Buffer) (outcome string) {
	path, body := "/mcp", rig.Message("fetch", arguments{url})
	if *rest {
		path, body = "/v1/fetch", fmt.Appendf(nil, `{"url":%q}`, url)
	}
	response, err := client.Post(server.URL+path, "application/json", bytes.NewReader(body))
	if err != nil {
		return "no answer"
	}
	defer response.Body.Close()
	reply.Reset()
	_, err = reply.ReadFrom(io.LimitReader(response.Body, 1<<20))
	if _, restErr := io.Copy(io.Discard, response.Body); err != nil || restErr != nil {
		return "answer cut off"
	}
	has := func(text string) bool { return bytes.Contains(reply.Bytes(), []byte(text)) }
	switch {
	case response.StatusCode == http.StatusOK && has(`"verdict":`):
		return served
	case has("RATE_LIMITED"):
		return refused
	case has("INDETERMINATE"):
		return unreadable
	}
	return fmt.Sprintf("%d %.100s", response.StatusCode, reply)
}
