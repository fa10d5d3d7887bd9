package style

import (
	"slices"
	"sync"

	"fetchproof/detect/style/selector"
)

const (
	blockSize      = 64
	maxPooledBoxes = 12_000 // a larger page's memory is not kept for the next
)

// store hands out zero values from blocks that are used again for the next page.
type store[T any] struct {
	blocks [][]T
	used   int // blocks
	free   []T
}

func (s *store[T]) next() *T { return &s.take(1)[0] }

// take returns n values side by side.
func (s *store[T]) take(n int) []T {
	if n > blockSize {
		return make([]T, n)
	}
	if len(s.free) < n {
		if s.used == len(s.blocks) {
			s.blocks = append(s.blocks, make([]T, blockSize))
		}
		s.free = s.blocks[s.used]
		s.used++
	}
	values := s.free[:n:n]
	s.free = s.free[n:]
	return values
}

func (s *store[T]) copy(value T) *T {
	kept := s.next()
	*kept = value
	return kept
}

func (s *store[T]) reset() {
	for _, block := range s.blocks[:s.used] {
		clear(block)
	}
	s.used, s.free = 0, nil
}

// memory is nearly all that judging a page allocates. Using it again halves the cost of a usual page.
type memory struct {
	boxStore       store[Box]
	nameStore      store[name]
	linkStore      store[nameLink]
	classStore     store[string]
	entryStore     store[entry]
	computedStore  store[computed]
	inheritedStore store[inherited]
	winnerStore    store[winner]
	regionStore    store[[3]region]
	groundStore    store[ground]
	layerStore     store[paintedBox]

	boxList            []*Box
	textList           []Text
	inks               []inkCheck
	candidates, sorted []winner
	interned           map[inheritedKey]*inherited
	classLists         map[string]*Box // the first element with each class attribute
	names              [selector.ID + 1]map[string]*name
	shared             map[styleKey]*computed
	keys               map[string]int32
}

var memories = sync.Pool{New: func() any {
	m := &memory{
		shared: map[styleKey]*computed{}, keys: map[string]int32{},
		interned: map[inheritedKey]*inherited{}, classLists: map[string]*Box{},
	}
	for kind := range m.names {
		m.names[kind] = map[string]*name{}
	}
	return m
}}

// Release gives up the page's memory. Nothing that points into the page may be used afterwards.
func (p *Page) Release() {
	m := p.memory
	if len(p.Boxes)+len(p.Texts)/2+len(m.shared)+int(p.rules)/2+len(m.names[selector.Class])/2 > 2*maxPooledBoxes {
		return
	}
	for _, s := range []interface{ reset() }{
		&m.boxStore, &m.nameStore, &m.linkStore, &m.classStore, &m.entryStore, &m.computedStore,
		&m.inheritedStore, &m.winnerStore, &m.regionStore, &m.groundStore, &m.layerStore,
	} {
		s.reset()
	}
	m.boxList, m.textList, m.inks = emptied(p.Boxes), emptied(p.Texts), emptied(m.inks)
	m.candidates, m.sorted = emptied(m.candidates[:cap(m.candidates)]), emptied(m.sorted[:cap(m.sorted)])
	for kind, names := range m.names {
		m.names[kind] = cleared(names)
	}
	m.shared, m.keys, m.interned, m.classLists = cleared(m.shared), cleared(m.keys), cleared(m.interned), cleared(m.classLists)
	*p = Page{}
	memories.Put(m)
}

// push appends, and doubles a full list: on a huge page, append's smaller steps allocate five times its size.
func push[T any](list []T, value T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, value)
}

// cleared drops a large map, since clearing it would cost every later page its full size.
func cleared[K comparable, V any](m map[K]V) map[K]V {
	const usual = 800
	if len(m) > usual {
		return make(map[K]V, usual)
	}
	clear(m)
	return m
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
