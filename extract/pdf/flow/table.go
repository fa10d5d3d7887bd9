package flow

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"fetchproof/extract/pdf/sheet"
	"fetchproof/internal/doc"
)

const (
	maxColumns = 40
	// maxRows bounds one table; more rows start another.
	maxRows = 400
)

// cell is the lines of one table cell.
type cell []sheet.Cell

// labelled reports whether a line's first gap only parts a bullet, or the number of an item or heading, from its text.
func (l *line) labelled() bool {
	first := l.Cells[0].Text()
	return len(l.Cells) == 2 && (len(first) <= 4 && l.bulleted() || label().FindString(first) == first ||
		l.is(sheet.Bold) && section().FindString(first) == first && strings.IndexAny(l.Cells[1].Text(), "0123456789") != 0)
}

func (t typesetting) isRow(l *line) bool {
	return len(l.Cells) > 1 && len(l.Cells) <= maxColumns && !l.furniture && !t.isCode(l) && !l.labelled() && !l.hasLeader()
}

// table returns the table that some lines start with, or nil. It takes two rows
// with wide gaps, and ends before the first row that would close a gap between columns.
func (t typesetting) table(lines []*line) *passage {
	if !t.isRow(lines[0]) {
		return nil
	}
	columns, widest := spans(nil, lines[0]), len(lines[0].Cells)
	n, rows := 1, 1
	for ; n < min(len(lines), maxRows) && below(lines[n-1], lines[n], 3.5) && math.Abs(lines[n].Size-lines[0].Size) < 0.25*lines[0].Size; n++ {
		l := lines[n]
		wraps := len(l.Cells) == 1 && l.left > columns[0].Right && t.adjacent(lines[n-1], l)
		wider := spans(columns, l)
		if !wraps && !t.isRow(l) || len(wider) < max(widest, len(l.Cells)) || len(wider) > maxColumns {
			break
		}
		if columns, widest = wider, max(widest, len(l.Cells)); !wraps {
			rows++
		}
	}
	// Two wide spaces in running text may line up by chance.
	if rows < 2 || rows == 2 && widest == 2 && len(lines[0].text) > 45 && !lines[0].endsSentence() && lines[1].startsLower() {
		return nil
	}
	p := &passage{kind: doc.Row, lines: lines[:n:n]}
	for _, l := range p.lines {
		if len(l.Cells) > 1 {
			p.rows = append(p.rows, make([]cell, len(columns)))
		}
		row := p.rows[len(p.rows)-1]
		for _, c := range l.Cells {
			i := sort.Search(len(columns)-1, func(i int) bool { return columns[i].Right >= c.Left })
			row[i] = append(row[i], c)
		}
	}
	return p
}

// headed reports whether a table's first row names its columns: it alone is bold, or has no figure where the next has.
func (p *passage) headed() bool {
	figures := func(l *line) bool {
		return slices.ContainsFunc(l.Cells, func(c sheet.Cell) bool { return strings.IndexAny(c.Text(), "0123456789") == 0 })
	}
	return p.first().is(sheet.Bold) && !p.last().is(sheet.Bold) || !figures(p.first()) && figures(p.last())
}

// spans returns the stretches across the page that columns or a line's cells take, from the left.
func spans(columns []sheet.Cell, l *line) []sheet.Cell {
	all := slices.Concat(columns, l.Cells)
	slices.SortFunc(all, func(a, b sheet.Cell) int { return cmp.Compare(a.Left, b.Left) })
	merged := all[:1]
	for _, c := range all[1:] {
		if last := &merged[len(merged)-1]; c.Left <= last.Right {
			last.Right = max(last.Right, c.Right)
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}
