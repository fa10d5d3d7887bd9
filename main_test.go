package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fetchproof/fixtures"
	"fetchproof/internal/testsite"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"fetchproof": main}) }

// TestCommand runs the scripts in testdata against the sample site at $SITE, the one host that they can reach.
func TestCommand(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/", fixtures.Handler)
	mux.HandleFunc("/escapes", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(testsite.Article("<p>The gauge \x1b[2J\u009b\a was read at noon by the team.<p hidden>Quiet \x1b]0;title\a words", "")))
	})
	site := testsite.Serve(t, mux)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SITE", site.Origin)
			env.Setenv("FETCHPROOF_ALLOW_HOST", strings.TrimPrefix(site.Origin, "http://"))
			env.Setenv("FETCHPROOF_ALLOW_ONLY", "true")
			env.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N COMMAND... runs a command that must exit with N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("got %s", got)
				}
			},
		},
	})
}
