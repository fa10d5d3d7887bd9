package schema

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"fetchproof/internal/doc"
	"fetchproof/internal/fault"
)

const correct = "Correct the argument and call again"

var decoding = json.JoinOptions(
	json.RejectUnknownMembers(true),
	jsontext.AllowInvalidUTF8(true), // a quote cut in the middle of an emoji is still a quote
	json.WithUnmarshalers(json.UnmarshalFunc(func(data []byte, n *int) error { // to JSON Schema, 5.0 is an integer
		var f float64
		if err := json.Unmarshal(data, &f); err != nil || f != math.Trunc(f) {
			return errors.New("not an integer")
		}
		*n = int(max(min(f, math.MaxInt32), math.MinInt32))
		return nil
	})),
)

// Decode reads JSON arguments. An unknown member or a wrong type is INPUT_INVALID; null is as if absent.
func Decode[T any](data []byte) (T, error) {
	var v T
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); len(data) == 0 {
		return v, nil
	}
	err := json.Unmarshal(data, &v, decoding)
	if err == nil {
		return v, nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		at := ""
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			at = fmt.Sprintf(" (at byte %d)", syntax.ByteOffset)
		}
		return v, fault.New(fault.InputInvalid, "the arguments are not valid JSON, or give a name twice%s", at).Then("Send one JSON object")
	}
	path := strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), ".")
	switch {
	case errors.Is(err, json.ErrUnknownName):
		var known []string
		for m := range members(wrong.GoType) {
			known = append(known, m.name)
		}
		return v, fault.New(fault.InputInvalid, "there is no argument %+q", doc.Clip(path, 60)).Then("Use only " + strings.Join(known, ", "))
	case path == "":
		return v, fault.New(fault.InputInvalid, "the arguments are not a JSON object").Then("Send one JSON object")
	}
	return v, fault.New(fault.InputInvalid, "%s must be of type %s", path, of(wrong.GoType, true).Type).Then(correct)
}

// Check holds a struct to its tags. An optional field that is zero counts as absent.
func Check(arguments any) error {
	if problem := checkStruct(reflect.Indirect(reflect.ValueOf(arguments)), ""); problem != "" {
		return fault.New(fault.InputInvalid, "%s", problem).Then(correct)
	}
	return nil
}

func checkStruct(v reflect.Value, prefix string) string {
	for m := range members(v.Type()) {
		field, name := v.FieldByIndex(m.Index), prefix+m.name
		if field.IsZero() {
			if !m.optional {
				return name + " is required"
			}
		} else if problem := checkValue(reflect.Indirect(field), name, m.Tag, ""); problem != "" {
			return problem
		}
	}
	return ""
}

// checkValue holds a value to the tags whose names start with level: none, or "item".
func checkValue(v reflect.Value, name string, tag reflect.StructTag, level string) string {
	var size int
	var unit string
	switch v.Kind() {
	case reflect.Struct:
		return checkStruct(v, name+".")
	case reflect.String:
		if values, ok := tag.Lookup("enum"); ok && !slices.Contains(strings.Split(values, ","), v.String()) {
			return fmt.Sprintf("%s must be one of %s", name, strings.ReplaceAll(values, ",", ", "))
		}
		size, unit = utf8.RuneCountInString(v.String()), " characters"
	case reflect.Slice:
		size, unit = v.Len(), " items"
	case reflect.Int:
		size = int(v.Int())
	default:
		return ""
	}
	if least := bound(tag, level+"min"); least != nil && size < *least {
		return fmt.Sprintf("%s is %d%s, and the least is %d", name, size, unit, *least)
	}
	if most := bound(tag, level+"max"); most != nil && size > *most {
		return fmt.Sprintf("%s is %d%s, and the most is %d", name, size, unit, *most)
	}
	for i := 0; v.Kind() == reflect.Slice && i < v.Len(); i++ {
		if problem := checkValue(v.Index(i), fmt.Sprintf("%s[%d]", name, i), tag, "item"); problem != "" {
			return problem
		}
	}
	return ""
}
