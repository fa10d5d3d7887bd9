package model

import "encoding/binary"

// Depth is the number of questions that a tree asks.
const Depth = 6

// LeafUnit is the log odds that one step of a leaf stands for.
const LeafUnit = 1.0 / 256

// Tree is an oblivious decision tree: it asks the same questions of every row,
// and the answers, as bits from the lowest, number the leaf.
type Tree struct {
	Features [Depth]uint16
	AtLeast  [Depth]uint8
	Leaves   [1 << Depth]int8
}

// Forest is a sum of trees.
type Forest []Tree

// Add adds the forest's log odds to the score of each row of the table.
func (f Forest) Add(t Table, scores []float32) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var features [Width]uint64
	for row := 0; row < len(scores); row += Lanes {
		cells := t.Cells[row*Width:][:Lanes*Width]
		for i := range features {
			features[i] = binary.LittleEndian.Uint64(cells[i*Lanes:])
		}
		var sums [Lanes]int32
		for i := range f {
			tree := &f[i]
			answer := func(level int) uint64 {
				return ((features[tree.Features[level]] | highs) - uint64(tree.AtLeast[level])*ones) & highs >> (7 - level)
			}
			leaves := answer(0) | answer(1) | answer(2) | answer(3) | answer(4) | answer(5)
			leaf := func(lane int) int32 { return int32(tree.Leaves[leaves>>(8*lane)%(1<<Depth)]) }
			sums[0] += leaf(0)
			sums[1] += leaf(1)
			sums[2] += leaf(2)
			sums[3] += leaf(3)
			sums[4] += leaf(4)
			sums[5] += leaf(5)
			sums[6] += leaf(6)
			sums[7] += leaf(7)
		}
		for lane := range min(Lanes, len(scores)-row) {
			scores[row+lane] += float32(sums[lane]) * LeafUnit
		}
	}
}
