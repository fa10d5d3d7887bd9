package css_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fetchproof/detect/style/css"
)

func TestItemsEndWhereABrowserEndsThem(t *testing.T) {
	for source, want := range map[string][]string{
		`a{b}c{d}`:                  {"a=b", "c=d"},
		`@x y; a{b{c}}`:             {"@x y=", "a=b{c}"},
		`a{content:"}"/*}*/\}}c{d`:  {`a=content:"}"/*}*/\}`, "c=d"},
		`a{b:url(it's})}c{d}`:       {"a=b:url(it's})", "c=d"},
		"a{b:\"open\n}c{d}":         {"a=b:\"open\n", "c=d"},
		`a{b:(}c{d}`:                {"a=b:(}c{d}"},
		`<!-- a{b} --> /* c{d} */;`: {"a=b", ";="},
	} {
		var got []string
		for item := range css.Items(source, false) {
			got = append(got, item.Head+"="+item.Body)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestQuantities(t *testing.T) {
	font := css.Font{Em: 10, Rem: 20}
	for source, want := range map[string]float64{
		"2em": 20, "-.5rem": -10, "1e2px": 100, "50%": 100, "10vw": 128, "1in": 96, ".5turn": 180, "200ms": 0.2,
		"calc(50% - 2 * (1em + 5px))": 70, "clamp(1px, 5em, 3em)": 30, "min(1px,2px,-3px)": -3, "calc(1px / 0)": 1e7,
	} {
		if q, ok := font.Quantity(source); !ok || math.Abs(q.Of(200)-want) > 1e-6 {
			t.Errorf("%s: got %v, %v; want %v", source, q, ok, want)
		}
	}
	for _, source := range []string{"", "px", "1 px", "1.px", "1pixel", "pi", "(1)", "calc(1px+1px)", "calc(1px + 1)", "calc(1px * 1px)", "wobble(1)"} {
		if q, ok := font.Quantity(source); ok {
			t.Errorf("%q: got %v, want it refused", source, q)
		}
	}
}

func FuzzCSS(f *testing.F) {
	for _, seed := range []string{
		`@media (1px<width<=2em) and (not (hover)){a{b:c!important}}`, `a{--x:{;};b:url( a\) )}`, `\`, `calc(1px*(2 + env(a,3)))`,
		`color-mix(in srgb,red 1%,rgb(from #fff r g b/calc(1)))`, `rgb(from ,)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, declarations := range []bool{false, true} {
			end := 0
			for item := range css.Items(source, declarations) {
				if item.Start < end || item.End <= item.Start || !strings.Contains(source[item.Start:item.End], item.Body) {
					t.Fatalf("%+v after %d", item, end)
				}
				end = item.End
			}
		}
		value, _ := css.Value(source)
		if q, ok := css.DefaultFont.Quantity(value); ok && (math.IsNaN(q.Of(1)) || math.IsInf(q.Of(1), 0)) {
			t.Fatalf("quantity %v", q)
		}
		if c, ok := (css.Palette{}).Color(value); ok && (c.A < 0 || c.A > 1.001) {
			t.Fatalf("colour %v", c)
		}
		if css.Media(source) && !css.Media("print,"+source+" ") && css.Uncomment(source) != "" && !strings.HasSuffix(source, `\`) {
			t.Fatal("another query in the list made it false")
		}
	})
}
