// Command load puts `fetchproof serve` under load, on Linux, and prints errors, memory and CPU.
// It starts its own site and server on loopback, and confines the server to loopback.
//
//	go build -o fetchproof . && go run ./bench/load -corpus DIR
//
// DIR holds saved pages. With -large, every client asks for a 20 MB page made of them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"fetchproof/bench/rig"
)

const (
	maxClients  = 1024
	maxDuration = 10 * time.Minute
	maxCalls    = 1_000_000
)

var (
	binary   = flag.String("binary", "./fetchproof", "the program to test")
	corpus   = flag.String("corpus", "", "folder of saved pages")
	clients  = flag.Int("clients", 64, "callers at a time")
	duration = flag.Duration("time", 60*time.Second, "how long they keep calling")
	large    = flag.Bool("large", false, "ask for a 20 MB page")
	rest     = flag.Bool("rest", false, "call /v1/fetch, which returns whole pages, in place of /mcp")
	delay    = flag.Duration("delay", 0, "how long the site takes to answer")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *corpus == "" || *clients < 1 || *clients > maxClients || *duration > maxDuration {
		log.Fatalf("give -corpus, 1 to %d clients, and at most %v", maxClients, maxDuration)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	site, err := startSite(*corpus, *delay)
	if err != nil {
		return err
	}
	defer site.Close()
	server, err := rig.Serve(*binary)
	if err != nil {
		return err
	}
	defer server.Stop()

	urls := site.urls
	if *large {
		urls = []string{site.largeURL}
	}
	stopSampling := sampleMemory(server)
	start := time.Now()
	seen := load(server, urls, *clients, *duration)
	elapsed, cpu, samples := time.Since(start), server.CPU(), stopSampling()
	if seen.outcomes[served] == 0 {
		return fmt.Errorf("no call was served: %v", seen.outcomes)
	}

	fmt.Printf("%d clients for %.0f s: %.1f pages a second\n", *clients, elapsed.Seconds(), float64(seen.outcomes[served])/elapsed.Seconds())
	for _, outcome := range slices.Sorted(maps.Keys(seen.outcomes)) {
		times := seen.times[outcome]
		slices.Sort(times)
		fmt.Printf("  %-24s %6d  median %v, 99th percentile %v\n", outcome, len(times), times[len(times)/2].Round(time.Millisecond), times[len(times)*99/100].Round(time.Millisecond))
	}
	fmt.Printf("errors: %d\n", seen.errors(*large))
	fmt.Printf("memory: peak %d MB; mean in each quarter of the run %v MB\n", server.Memory("VmHWM"), quarters(samples))
	perPage := cpu / time.Duration(seen.outcomes[served])
	fmt.Printf("CPU: %.2f cores, %v a page\n", cpu.Seconds()/elapsed.Seconds(), perPage.Round(10*time.Microsecond))

	if *large {
		err = recovery(server, site.urls)
	} else {
		err = compareWithStdio(site.urls, perPage)
	}
	if err == nil && seen.errors(*large) > 0 {
		err = errors.New("some calls failed")
	}
	return err
}

// recovery shows that the server serves ordinary pages again, and gives its memory back.
func recovery(server *rig.Server, urls []string) error {
	after := load(server, urls, *clients, 5*time.Second)
	fmt.Printf("5 s of ordinary pages afterwards: %v, memory %d MB\n", after.outcomes, server.Memory("VmRSS"))
	if after.errors(false) > 0 {
		return errors.New("the server did not recover")
	}
	return nil
}

// compareWithStdio asks for the same pages over stdio, one after another.
func compareWithStdio(urls []string, hosted time.Duration) error {
	client, err := rig.Start(append([]string{*binary}, rig.Confined...)...)
	if err != nil {
		return err
	}
	defer client.Stop()
	answered := 0
	for _, url := range slices.Repeat(urls, max(1, 1500/len(urls))) {
		if _, err := client.Call("fetch", arguments{url}); err == nil {
			answered++
		}
	}
	if answered == 0 {
		return errors.New("stdio served no page")
	}
	stdio := client.CPU() / time.Duration(answered)
	fmt.Printf("stdio: %v a page; hosted is %.2f times that\n", stdio.Round(10*time.Microsecond), hosted.Seconds()/stdio.Seconds())
	return nil
}

// sampleMemory notes the resident size ten times a second until stop is called.
func sampleMemory(server *rig.Server) (stop func() []int) {
	result := make(chan []int)
	go func() {
		var samples []int
		for {
			select {
			case <-time.After(100 * time.Millisecond):
				samples = append(samples, server.Memory("VmRSS"))
			case result <- samples:
				return
			}
		}
	}()
	return func() []int { return <-result }
}

func quarters(samples []int) (means []int) {
	for part := range slices.Chunk(samples, max(1, (len(samples)+3)/4)) {
		sum := 0
		for _, sample := range part {
			sum += sample
		}
		means = append(means, sum/len(part))
	}
	return means
}
