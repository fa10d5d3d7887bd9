package pdfium

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"strings"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/api"
)

// ErrMemory means that pdfium needed more than [MemoryLimit].
var ErrMemory = errors.New("pdfium ran out of memory")

// scratchSize bounds a string that pdfium returns.
const scratchSize = 64 << 10

// instance is one running copy of the module. Once a call has trapped, every later call returns 0.
type instance struct {
	owner     gopdfium.Pdfium
	lookup    reflect.Value // func(name string) api.Function
	functions map[string]api.Function
	memory    *memory
	stack     [12]uint64
	out       uint64 // scratch space for results
	key       uint64 // scratch space for a string argument
	err       error
}

func (e *Engine) instantiate() (*instance, error) {
	owner, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	in := &instance{
		owner: owner,
		// Fn is exported, but returns a type that only go-pdfium can name.
		lookup:    reflect.ValueOf(owner.GetImplementation()).MethodByName("Fn"),
		functions: map[string]api.Function{},
		memory:    e.memory,
	}
	in.out, in.key = in.call("malloc", scratchSize), in.call("malloc", 64)
	return in, nil
}

func (in *instance) function(name string) api.Function {
	fn, ok := in.functions[name]
	if !ok {
		fn = in.lookup.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(api.Function)
		in.functions[name] = fn
	}
	return fn
}

// call returns the function's 32-bit result.
func (in *instance) call(name string, args ...uint64) uint64 {
	return in.invoke(in.function(name), args...)
}

func (in *instance) invoke(fn api.Function, args ...uint64) uint64 {
	if in.err != nil {
		return 0
	}
	copy(in.stack[:], args)
	if in.err = fn.CallWithStack(context.Background(), in.stack[:]); in.err != nil {
		return 0
	}
	return uint64(uint32(in.stack[0]))
}

// integer is call for a function that returns a signed number.
func (in *instance) integer(name string, args ...uint64) int {
	return int(int32(in.call(name, args...)))
}

// slot returns the address of the ith 4-byte result.
func (in *instance) slot(i int) uint64 { return in.out + 4*uint64(i) }

func (in *instance) word(i int) uint32 {
	return binary.LittleEndian.Uint32(in.memory.bytes[in.slot(i):])
}

func (in *instance) float(i int) float64 { return finite(float64(math.Float32frombits(in.word(i)))) }

// double reads the result that fills slots i and i+1.
func (in *instance) double(i int) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(in.memory.bytes[in.slot(i):])))
}

// finite puts a number that overflowed far outside any page.
func finite(f float64) float64 {
	const far = 1e9
	if math.Abs(f) < far {
		return f
	}
	return far
}

// rect reads an FS_RECTF.
func (in *instance) rect() Box {
	left, top, right, bottom := in.float(0), in.float(1), in.float(2), in.float(3)
	return Box{min(left, right), min(top, bottom), max(left, right), max(top, bottom)}
}

// name passes a short ASCII string.
func (in *instance) name(s string) uint64 {
	copy(in.memory.bytes[in.key:], s+"\x00")
	return in.key
}

// result returns the size bytes that a call wrote, or none if they did not fit.
func (in *instance) result(size uint64) []byte {
	if size > scratchSize {
		return nil
	}
	return in.memory.bytes[in.out : in.out+size]
}

func (in *instance) text8(size uint64) string {
	text, _, _ := bytes.Cut(in.result(size), []byte{0})
	return strings.ToValidUTF8(string(text), "")
}

func (in *instance) text16(size uint64) string {
	return strings.TrimRight(fromUTF16(in.result(size), binary.LittleEndian), "\x00")
}

func fromUTF16(raw []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = order.Uint16(raw[2*i:])
	}
	return string(utf16.Decode(units))
}

func signed(n int) uint64 { return api.EncodeI32(int32(n)) }
