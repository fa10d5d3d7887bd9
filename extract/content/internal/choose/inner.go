package choose

import (
	"fetchproof/extract/content/internal/layout"
	"fetchproof/internal/doc"
)

// gap is where a box with no kept text stands among those that have some.
type gap struct {
	host  int32        // the nearest box around it with kept text
	top   int32        // the child of the host that holds it
	roles layout.Roles // of the boxes from top down to it
}

func (c *choice) gaps() []gap {
	gaps := make([]gap, len(c.Boxes))
	for i := 1; i < len(c.Boxes); i++ {
		b := &c.Boxes[i]
		if gaps[i] = gaps[b.Parent]; c.kept(c.Boxes[b.Parent].Blocks) > 0 {
			gaps[i] = gap{host: b.Parent, top: int32(i)}
		}
		gaps[i].roles |= b.Roles
	}
	return gaps
}

// keepInner keeps the blocks inside the main content that have too few words for the model to care about.
func (c *choice) keepInner() {
	gaps, all := c.gaps(), c.before[len(c.keep)]
	for i := range c.Blocks {
		if c.keep[i] {
			continue
		}
		b, leaf, g := &c.Blocks[i], c.Leaf(i), gaps[c.Blocks[i].Box]
		host, top := &c.Boxes[g.host], &c.Boxes[g.top]
		solid := c.kept(host.Blocks) > (host.Size-top.Size)/2 && (g.host > 0 || host.Roles&(layout.Main|layout.Article) != 0)
		amid := c.before[i] > 0 && c.before[i] < all
		enclosed := c.before[host.Blocks.Start] < c.before[i] && c.before[i] < c.before[host.Blocks.End]
		clean := g.roles&chrome == 0
		switch {
		case b.Kind == doc.Code:
			c.keep[i] = (solid || amid) && g.roles&(layout.Comment|layout.Dialog|layout.Popup|layout.Footer) == 0
		case b.Kind == doc.Row:
			c.keep[i] = (solid || enclosed) && clean
		case g.roles&layout.Warning != 0:
			c.keep[i] = (solid || enclosed) && g.roles&chrome&^layout.Aside == 0 && g.roles&layout.Hidden == 0
		case leaf.Size == 0:
			c.keep[i] = (solid || enclosed) && clean && g.roles&layout.Byline == 0 && (top.Size == 0 || g.roles&(layout.Figure|layout.Caption) != 0)
		case b.Tag >= layout.ItemTag:
			flows := top == leaf && top.Elements == 1 || top.Tag == layout.ListTag && b.Tag == layout.ItemTag
			c.keep[i] = solid && enclosed && clean && flows && g.roles&(layout.Byline|layout.Caption|layout.Control) == 0 &&
				c.chances[i] > 0.05 && float32(top.Linked) <= float32(top.Size)*0.5 && float32(leaf.Size) < 200
		}
	}
}

// keepTables keeps every row of a table that has a kept row.
func (c *choice) keepTables() {
	for start := 0; start < len(c.Blocks); {
		end := start + 1
		for end < len(c.Blocks) && c.Blocks[start].Kind == doc.Row && c.Blocks[end].Kind == doc.Row && c.Blocks[end].Tight {
			end++
		}
		if rows := (layout.Range{Start: int32(start), End: int32(end)}); c.kept(rows) > 0 {
			c.keepAll(rows)
		}
		start = end
	}
}

// keepLabels keeps the heading or tab label that stands just above kept text. The title is returned apart, so it is not put back.
func (c *choice) keepLabels() {
	all := c.before[len(c.keep)]
	for i := len(c.Blocks) - 2; i >= 0; i-- {
		b, leaf := &c.Blocks[i], c.Leaf(i)
		if c.keep[i] || !c.keep[i+1] || c.Leaf(i+1).Size == 0 || int32(i) == c.Title || leaf.Roles&chrome != 0 {
			continue
		}
		if !c.Boxes[leaf.Parent].Blocks.Has(int32(i + 1)) {
			continue
		}
		tab := (leaf.Roles|c.Boxes[leaf.Parent].Roles)&layout.Tab != 0 && c.Boxes[leaf.Parent].Blocks.Start == int32(i)
		heading := b.Kind == doc.Heading && leaf.Linked*2 <= leaf.Size && c.before[i] > 0 && c.before[i] < all
		c.keep[i] = tab || heading
	}
}

// keepPosts keeps the short posts of a thread: the blocks that stand in their post where kept text stands in the others.
func (c *choice) keepPosts() {
	type tally struct{ kept, all int32 }
	paths := make([]tally, c.Paths)
	inPost := make([]bool, len(c.Boxes))
	for i := 1; i < len(c.Boxes); i++ {
		b := &c.Boxes[i]
		inPost[i] = inPost[b.Parent] || b.Twins > 1 && b.Roles&(layout.Post|layout.Comment) != 0
	}
	for i := range c.Blocks {
		path := &paths[c.Blocks[i].Path]
		path.all += c.Leaf(i).Size
		if c.keep[i] {
			path.kept += c.Leaf(i).Size
		}
	}
	for i := range c.Blocks {
		if path := paths[c.Blocks[i].Path]; inPost[c.Blocks[i].Box] && path.kept > path.all/2 {
			c.keep[i] = true
		}
	}
}
