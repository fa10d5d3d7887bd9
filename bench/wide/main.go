// Wide times each tool through stdio, HTTP and the command line, on a tiny input and on huge ones,
// and counts the round trips that a page with stylesheets costs.
//
//	go run ./bench/wide [-spec FILE.html] [-pdf FILE.pdf] ./fetchproof
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"fetchproof/bench/rig"
	"fetchproof/tools/fetch"
	"fetchproof/tools/links"
	"fetchproof/tools/quote"
)

var (
	specFile = flag.String("spec", "", "a huge HTML page, in place of the generated one")
	pdfFile  = flag.String("pdf", "", "a long PDF")
	runs     = flag.Int("runs", 5, "calls of which the median is shown")
)

// job is one input for one tool. Without arguments, it runs on the command line only.
type job struct {
	input, tool string
	arguments   any
	command     []string
}

func fetchJob(input, url string) job {
	return job{input, "fetch", fetch.Request{URL: url}, []string{"fetch", url}}
}

func quoteJob(input, url string) job {
	quotes := []string{"the gauge was read at noon", "Implementations must not retry a request more than 7 times"}
	return job{input, "check_quote", quote.Request{URL: url, Quotes: quotes}, append([]string{"quote", url}, quotes...)}
}

func linksJob(input, url string) job {
	return job{input, "check_links", links.Request{URLs: []string{url}}, []string{"links", url}}
}

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("give the path of fetchproof")
	}
	binary := flag.Arg(0)
	site := startSite()
	defer site.Close()
	folder := must(os.MkdirTemp("", "links"))
	defer os.RemoveAll(folder)
	at := site.URL
	jobs := []job{
		fetchJob("tiny page", at+"/tiny"), linksJob("tiny page", at+"/tiny#top"), quoteJob("tiny page", at+"/tiny"),
		fetchJob("huge page", at+"/spec"), linksJob("huge page, missing anchor", at+"/spec#no-such-section"), quoteJob("huge page", at+"/spec"),
		{"huge page, query", "fetch", fetch.Request{URL: at + "/spec", Query: "retry a request"}, []string{"fetch", at + "/spec", "--query", "retry a request"}},
		fetchJob("4 MB of CSS", at+"/styled"),
		linksJob("404, 50,000-entry sitemap", at+"/docs/part-7/topic-4997x"),
		{"10,000 links in 100 files", "check_links", nil, append([]string{"links"}, writeLinkFiles(folder, at)...)},
	}
	if *pdfFile != "" {
		jobs = append(jobs, fetchJob("long PDF", at+"/pdf"), quoteJob("long PDF", at+"/pdf"))
	}
	fmt.Println("| Tool | Input | stdio, first call | stdio | HTTP | Command line | stdio peak, MB |\n|---|---|---|---|---|---|---|")
	for _, j := range jobs {
		first, overStdio, overHTTP, peak := "", "", "", ""
		if j.arguments != nil {
			client, server := must(rig.Start(append([]string{binary}, rig.Confined...)...)), must(rig.Serve(binary))
			call := func() error { _, err := client.Call(j.tool, j.arguments); return err }
			first, overStdio = timed(1, call), timed(*runs, call)
			overHTTP = timed(*runs, func() error { return post(server.URL+"/mcp", rig.Message(j.tool, j.arguments)) })
			peak = fmt.Sprint(client.Memory("VmHWM"))
			client.Stop()
			server.Stop()
		}
		fmt.Printf("| `%s` | %s | %s | %s | %s | %s | %s |\n", j.tool, j.input, first, overStdio, overHTTP,
			timed(*runs, func() error { return run(binary, j.command) }), peak)
	}
	slow := startSlowSite()
	defer slow.Close()
	client := must(rig.Start(append([]string{binary}, rig.Confined...)...))
	defer client.Stop()
	call := func() error { _, err := client.Call("fetch", fetch.Request{URL: slow.URL + "/page"}); return err }
	fmt.Printf("\nA page with %d stylesheets, where each answer takes %s: %s the first time, %s after that.\n", slowSheets, slowAnswer, timed(1, call), timed(*runs, call))
}

// timed returns the median wall time of n calls.
func timed(n int, call func() error) string {
	times := make([]time.Duration, n)
	for i := range times {
		began := time.Now()
		if err := call(); err != nil {
			return err.Error()
		}
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	if median := times[n/2]; median >= 10*time.Millisecond {
		return fmt.Sprintf("%d ms", median.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", times[n/2].Seconds()*1000)
}

func post(url string, message []byte) error {
	response, err := http.Post(url, "application/json", bytes.NewReader(message))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return errors.Join(err, rig.Failed(reply))
}

func run(binary string, command []string) error {
	err := exec.Command(binary, slices.Concat(command, rig.Confined)...).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 { // a finding
		return nil
	}
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
