// Fetch sets fetchproof beside another MCP fetch server, on the same saved pages in one run: CPU a page, start-up and memory.
//
//	go run ./bench/fetch -corpus FOLDER -peer 'node node_modules/@tokenizin/mcp-npx-fetch/dist/index.js' ./fetchproof
//
// The peer is given only loopback URLs. Use one that does not follow a page's own references.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"fetchproof/bench/rig"
	"fetchproof/tools/fetch"
)

var (
	corpus    = flag.String("corpus", "", "folder of saved pages")
	peer      = flag.String("peer", "", "the command of the other server")
	peerTools = flag.String("peer-tools", "fetch_markdown,fetch_txt,fetch_html", "its tools that take a url")
	rounds    = flag.Int("rounds", 3, "times that each page is fetched")
)

type contender struct {
	name, tool string
	*rig.Client
	startUp      time.Duration
	startCPU     time.Duration
	idle, errors int
}

func start(name, tool string, command []string) *contender {
	c := &contender{name: name, tool: tool}
	var times []time.Duration
	for range 5 {
		if c.Client != nil {
			c.Stop()
		}
		began := time.Now()
		var err error
		if c.Client, err = rig.Start(command...); err != nil {
			log.Fatal(err)
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	c.startUp, c.startCPU, c.idle = times[len(times)/2], c.CPU(), c.Memory("VmRSS")
	return c
}

func main() {
	flag.Parse()
	pages, err := rig.Corpus(*corpus)
	if err != nil || flag.NArg() != 1 {
		log.Fatal("give -corpus FOLDER and the path of fetchproof; ", err)
	}
	mux := http.NewServeMux()
	for i, page := range pages {
		mux.Handle(fmt.Sprintf("/saved/%d", i), rig.File(rig.HTML, page))
	}
	site := httptest.NewServer(mux)
	defer site.Close()
	contenders := []*contender{start("fetchproof", "fetch", append(flag.Args(), rig.Confined...))}
	if *peer != "" {
		for tool := range strings.SplitSeq(*peerTools, ",") {
			contenders = append(contenders, start("peer", tool, strings.Fields(*peer)))
		}
	}
	var parsing time.Duration
	calls := *rounds * len(pages)
	for n := range calls { // in turns, since a machine's speed drifts
		began := time.Now()
		_, _ = html.Parse(bytes.NewReader(pages[n%len(pages)])) // a page nested too deep still costs its parse
		parsing += time.Since(began)
		for _, c := range contenders {
			if _, err := c.Call(c.tool, fetch.Request{URL: fmt.Sprintf("%s/saved/%d", site.URL, n%len(pages))}); err != nil {
				c.errors++
			}
		}
	}
	fmt.Printf("%d calls each; a bare html.Parse takes %.2f ms a page\n\n", calls, milliseconds(parsing)/float64(calls))
	fmt.Println("| Server | Tool | CPU a page, ms | Start-up, ms | Idle, MB | Peak, MB | Errors |\n|---|---|---|---|---|---|---|")
	for _, c := range contenders {
		fmt.Printf("| %s | %s | %.1f | %.0f | %d | %d | %d |\n", c.name, c.tool,
			milliseconds(c.CPU()-c.startCPU)/float64(calls), milliseconds(c.startUp), c.idle, c.Memory("VmHWM"), c.errors)
		c.Stop()
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
