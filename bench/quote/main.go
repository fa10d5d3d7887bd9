// Quote sets check_quote beside rapidfuzz, in one run: the CPU for ten quotes (five true, three
// altered, two absent) against 1 MB of text that is already fetched.
//
//	go run ./bench/quote -corpus FOLDER -python PYTHON ./fetchproof
//
// Ours is the server's CPU for whole calls over MCP. The peer's is its search alone.
// With -accuracy, it checks thousands of true and altered quotes from that text instead.
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"fetchproof/bench/rig"
	"fetchproof/tools/fetch"
	"fetchproof/tools/quote"
)

const textBytes = 1_000_000

var (
	corpus   = flag.String("corpus", "", "folder of saved pages")
	python   = flag.String("python", "python3", "a Python that has rapidfuzz")
	accuracy = flag.Bool("accuracy", false, "count false alarms and missed changes instead")
	turns    = flag.Int("turns", 3, "times that each side is measured, in turn")

	//go:embed peer.py
	peer string
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func call[Result any](server *rig.Client, tool string, arguments any) (Result, error) {
	var reply struct {
		Result struct {
			Content Result `json:"structuredContent"`
		} `json:"result"`
	}
	raw, err := server.Call(tool, arguments)
	if err == nil {
		err = json.Unmarshal(raw, &reply)
	}
	return reply.Result.Content, err
}

func serve(contentType string, body []byte) *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/page", rig.File(contentType, body))
	return httptest.NewServer(mux)
}

// prose returns the main text of saved pages up to textBytes, and that of the pages after them.
func prose(server *rig.Client, pages [][]byte) (text, other string) {
	for _, page := range pages {
		site := serve(rig.HTML, page)
		e, err := call[fetch.Envelope](server, "fetch", fetch.Request{URL: site.URL + "/page", Output: fetch.Text, MaxChars: new(0), Detail: fetch.Full})
		site.Close()
		switch {
		case err != nil: // a few saved pages are bot challenges
		case len(text) < textBytes:
			text += *e.Result.Text + "\n\n"
		default:
			if other += *e.Result.Text + "\n\n"; len(other) > textBytes/20 {
				return strings.ToValidUTF8(text[:textBytes], ""), other
			}
		}
	}
	log.Fatal("the corpus has too little text")
	return "", ""
}

// sentences returns n sentences with " is " in them, spread evenly over a text.
func sentences(text string, n int) []string {
	all := slices.DeleteFunc(strings.Split(text, ". "), func(s string) bool {
		return len(s) < 100 || len(s) > 200 || !strings.Contains(s, " is ") || strings.ContainsAny(s, "\n….")
	})
	picked := make([]string, n)
	for i := range picked {
		picked[i] = all[(2*i+1)*len(all)/(2*n)]
	}
	return picked
}

func runPeer(text string, quotes []string) (time.Duration, []float64) {
	job := struct {
		Text   string   `json:"text"`
		Quotes []string `json:"quotes"`
		Rounds int      `json:"rounds"`
	}{text, quotes, 3}
	var result struct {
		Seconds float64   `json:"seconds"`
		Scores  []float64 `json:"scores"`
	}
	command := exec.Command(*python, "-c", peer)
	command.Stdin = bytes.NewReader(must(json.Marshal(job)))
	if err := json.Unmarshal(must(command.Output()), &result); err != nil {
		log.Fatal(err)
	}
	return time.Duration(result.Seconds * float64(time.Second)), result.Scores
}

func main() {
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("give -corpus FOLDER and the path of fetchproof")
	}
	server := must(rig.Start(append([]string{flag.Arg(0)}, rig.Confined...)...))
	defer server.Stop()
	text, other := prose(server, must(rig.Corpus(*corpus)))
	quotes := slices.Concat(sentences(text, 8), sentences(other, 2))
	for _, i := range []int{1, 4, 6} {
		quotes[i] = strings.Replace(quotes[i], " is ", " is not ", 1)
	}
	site := serve("text/plain; charset=utf-8", []byte(text))
	defer site.Close()
	request := quote.Request{URL: site.URL + "/page", Quotes: quotes}
	report := must(call[quote.Report](server, "check_quote", request))
	request.SHA256 = report.SHA256

	if *accuracy {
		judge(server, request, text)
		return
	}
	const calls = 50 // a turn, as the kernel counts CPU in hundredths of a second
	var ours, theirs time.Duration
	var scores []float64
	for range *turns {
		began := server.CPU()
		for range calls {
			must(server.Call("check_quote", request))
		}
		ours += (server.CPU() - began) / calls
		var took time.Duration
		took, scores = runPeer(text, quotes)
		theirs += took
	}
	for i := range report.Results {
		fmt.Printf("quote %2d  rapidfuzz %5.1f  fetchproof %s\n", i+1, scores[i], report.Results[i].Judgement())
	}
	milliseconds := func(total time.Duration) float64 { return 1000 * total.Seconds() / float64(*turns) }
	fmt.Printf("CPU: fetchproof %.1f ms, rapidfuzz %.1f ms, ratio %.2f\n", milliseconds(ours), milliseconds(theirs), ours.Seconds()/theirs.Seconds())
}
