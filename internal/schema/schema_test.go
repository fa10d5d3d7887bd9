package schema

import (
	"strings"
	"testing"
)

type sample struct {
	Name  string   `json:"name" min:"2" max:"4"`
	Tags  []string `json:"tags,omitzero" max:"2" itemmin:"2"`
	Inner struct {
		Mode  string `json:"mode,omitzero" enum:"a,b" default:"a"`
		Count *int   `json:"count,omitzero" min:"1"`
	} `json:"inner,omitzero"`
}

func TestSchemas(t *testing.T) {
	want := `{"type":"object","properties":{"name":{"type":"string","minLength":2,"maxLength":4},` +
		`"tags":{"type":"array","maxItems":2,"items":{"type":"string","minLength":2}},` +
		`"inner":{"type":"object","properties":{"mode":{"type":"string","enum":["a","b"],"default":"a"},"count":{"type":"integer","minimum":1}},` +
		`"additionalProperties":false}},"required":["name"],"additionalProperties":false}`
	if got := string(Input[sample]().JSON()); got != want {
		t.Error(got)
	}
	type nullable struct {
		Title *string `json:"title"`
	}
	if got := string(Output[nullable]().JSON()); got != `{"type":"object","properties":{"title":{"anyOf":[{"type":"string"},{"type":"null"}]}},"required":["title"]}` {
		t.Error(got)
	}
}

func TestArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"name":"水位計測","inner":{"count":2.0,"mode":null}}`: "",
		``:                                    "name is required",
		`[]`:                                  "not a JSON object",
		`{"name":`:                            "not valid JSON",
		`{"name":"abcde"}`:                    "name is 5 characters, and the most is 4",
		`{"name":7}`:                          "name must be of type string",
		`{"name":"ab","tags":"ab"}`:           "tags must be of type array",
		`{"name":"ab","tags":["ab","c"]}`:     "tags[1] is 1 characters",
		`{"name":"ab","inner":{"count":0}}`:   "inner.count is 0, and the least is 1",
		`{"name":"ab","inner":{"count":1.5}}`: "inner.count must be of type integer",
		`{"name":"ab","inner":{"mode":"c"}}`:  "inner.mode must be one of a, b",
		`{"name":"ab","inner":{"x\n":1}}`:     `no argument "inner.x\n". Use only mode, count`,
	} {
		value, err := Decode[sample]([]byte(arguments))
		if err == nil {
			err = Check(value)
		}
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "Error INPUT_INVALID")) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}
}
