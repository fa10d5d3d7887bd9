// Command load puts `fetchproof serve` under load, on Linux, and prints errors, memory and CPU.
// It starts its own site and server on loopback, and lets the server reach nothing else.
//
//	go build -o fetchproof . && go run ./bench/load -corpus DIR
//
// DIR holds saved pages as *.html.gz. With -large, every client asks for a 20 MB page made of them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"time"
)

const (
	maxClients  = 1024
	maxDuration = 10 * time.Minute
	maxCalls    = 1_000_000
)

var (
	binary   = flag.String("binary", "./fetchproof", "the program to test")
	corpus   = flag.String("corpus", "", "a folder of *.html.gz pages")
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
	server, err := startServer(*binary, site.host())
	if err != nil {
		return err
	}
	defer server.stop()

	urls := site.urls
	if *large {
		urls = []string{site.largeURL}
	}
	stopSampling := server.sampleMemory()
	start := time.Now()
	load := server.load(urls, *clients, *duration)
	elapsed, cpu, samples := time.Since(start), server.cpu(), stopSampling()
	if load.outcomes[served] == 0 {
		return fmt.Errorf("no call was served: %v", load.outcomes)
	}

	fmt.Printf("%d clients for %.0f s: %.0f pages a second\n", *clients, elapsed.Seconds(), float64(load.outcomes[served])/elapsed.Seconds())
	for _, outcome := range slices.Sorted(maps.Keys(load.outcomes)) {
		times := load.times[outcome]
		slices.Sort(times)
		fmt.Printf("  %-24s %6d  median %v, 99th percentile %v\n", outcome, len(times), times[len(times)/2].Round(time.Millisecond), times[len(times)*99/100].Round(time.Millisecond))
	}
	fmt.Printf("errors: %d\n", load.errors(*large))
	fmt.Printf("memory: peak %d MB; mean in each quarter of the run %v MB\n", server.memory("VmHWM"), quarters(samples))
	perPage := cpu / time.Duration(load.outcomes[served])
	fmt.Printf("CPU: %.2f cores, %v a page\n", cpu.Seconds()/elapsed.Seconds(), perPage.Round(10*time.Microsecond))

	if *large {
		err = recovery(server, site.urls)
	} else {
		err = compareWithStdio(site, perPage)
	}
	if err == nil && load.errors(*large) > 0 {
		err = errors.New("some calls failed")
	}
	return err
}

// recovery shows that the server serves ordinary pages again, and gives its memory back.
func recovery(server *server, urls []string) error {
	after := server.load(urls, *clients, 5*time.Second)
	fmt.Printf("5 s of ordinary pages afterwards: %v, memory %d MB\n", after.outcomes, server.memory("VmRSS"))
	if after.errors(false) > 0 {
		return errors.New("the server did not recover")
	}
	return nil
}

func compareWithStdio(site *site, hosted time.Duration) error {
	stdio, err := stdioCost(*binary, site.host(), slices.Repeat(site.urls, max(1, 1500/len(site.urls))))
	if err == nil {
		fmt.Printf("stdio: %v a page; hosted is %.2f times that\n", stdio.Round(10*time.Microsecond), hosted.Seconds()/stdio.Seconds())
	}
	return err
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
