// Package model gives each block of a page its chance of being main content.
// A lexicon scores the words of markup and text; rounds of boosted trees then
// score each block, every round after the first seeing how its surroundings scored
// in the round before. It leaves out training, and the choice that follows from the chances.
package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"fetchproof/extract/content/internal/layout"
)

// Model is all that training produces.
type Model struct {
	Lexicon *Lexicon
	Rounds  []Forest
}

// Carry is the share of its log odds that a block takes into the next round.
const Carry = 0.5

// Chances returns each block's probability of being main content.
func (m *Model) Chances(p *layout.Page) []float32 {
	table, scores := NewTable(len(p.Blocks)), make([]float32, len(p.Blocks))
	Describe(p, m.Lexicon.Read(p, m.Lexicon.Entries(p.Tokens)), table)
	for round, forest := range m.Rounds {
		if round > 0 {
			Review(p, scores, table)
			for i := range scores {
				scores[i] *= Carry
			}
		}
		forest.Add(table, scores)
	}
	for i, score := range scores {
		scores[i] = Chance(score)
	}
	return scores
}

// weightUnit is the weight that one step of a stored byte stands for.
const weightUnit = 1.0 / 32

// header starts a stored model. The tokens follow, then a byte for each of their weights, then the trees.
type header struct {
	Width, Tokens, Rounds uint32
	Trees                 [4]uint32 // in each round
}

// MarshalBinary returns the model as it is embedded.
func (m *Model) MarshalBinary() ([]byte, error) {
	h := header{Width: Width, Tokens: uint32(len(m.Lexicon.Tokens)), Rounds: uint32(len(m.Rounds))}
	var weights []int8
	for _, row := range m.Lexicon.Weights[1:] {
		for _, w := range row {
			weights = append(weights, int8(min(max(math.Round(float64(w/weightUnit)), -127), 127)))
		}
	}
	parts := []any{&h, m.Lexicon.Tokens, weights}
	for i, forest := range m.Rounds {
		h.Trees[i] = uint32(len(forest))
		parts = append(parts, forest)
	}
	var out bytes.Buffer
	for _, part := range parts {
		if err := binary.Write(&out, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// Load reads what [Model.MarshalBinary] wrote.
func Load(stored []byte) (*Model, error) {
	in := bytes.NewReader(stored)
	var h header
	if err := binary.Read(in, binary.LittleEndian, &h); err != nil || h.Width != Width {
		return nil, errors.New("the weights are not for these features: run extract/content/train")
	}
	tokens, weights := make([]layout.Token, h.Tokens), make([]int8, h.Tokens*heads)
	m, parts := &Model{}, []any{tokens, weights}
	for _, trees := range h.Trees[:h.Rounds] {
		forest := make(Forest, trees)
		m.Rounds, parts = append(m.Rounds, forest), append(parts, forest)
	}
	for _, part := range parts {
		if err := binary.Read(in, binary.LittleEndian, part); err != nil {
			return nil, fmt.Errorf("reading the weights: %w", err)
		}
	}
	m.Lexicon = NewLexicon(tokens)
	for i, w := range weights {
		m.Lexicon.Weights[1+i/heads][i%heads] = float32(w) * weightUnit
	}
	return m, nil
}
