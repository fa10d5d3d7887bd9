package sentence

import (
	"strings"
	"testing"

	"fetchproof/internal/doc"
)

// Each text has a bar where a sentence starts.
func TestStarts(t *testing.T) {
	for _, marked := range []string{
		"It rained. |We left! |Why?  |Nobody knows.",
		`He said "Stop." |“Why?” she asked.`,
		"Dr. Hale and J. R. Smith met at No. 5, e.g. Tuesday. |It cost 2.5 million.",
		"The answer was no. |It stayed no.",
		"He paused… and went on.\n|Then he stopped.",
		"雨でした。|「本当？」|はい。",
	} {
		text := strings.ReplaceAll(marked, "|", "")
		var got []byte
		for i := range len(text) {
			if Starts(text, i) {
				got = append(got, '|')
			}
			got = append(got, text[i])
		}
		if string(got) != marked {
			t.Errorf("got  %s\nwant %s", got, marked)
		}
	}
}

func TestAround(t *testing.T) {
	const text = "It rained. We left at once. Nobody knows."
	left := doc.Span{Start: 14, End: 18}
	for reach, want := range map[int]string{100: "We left at once.", 3: "We left at"} {
		if s := Around(text, left, reach); text[s.Start:s.End] != want {
			t.Errorf("reach %d: got %q", reach, text[s.Start:s.End])
		}
	}
}
