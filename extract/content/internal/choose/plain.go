package choose

import "fetchproof/extract/content/internal/layout"

// A page is plain if it has at most so many links, or so many ways of nesting a block.
const (
	plainLinks = 12
	plainPaths = 25
)

// keepPlainPage goes by the markup of a page that is too simple for the model,
// which learnt from whole sites. Such a page has little to leave out, so all of
// it is kept that is not marked as chrome.
func (c *choice) keepPlainPage() {
	page := &c.Boxes[0]
	if page.Roles&(layout.Main|layout.Article) != 0 && c.Paths <= plainPaths {
		c.keepAll(page.Blocks)
		return
	}
	if c.Paths > plainPaths {
		return
	}
	var roles layout.Roles
	for i := range c.Boxes {
		roles |= c.Boxes[i].Roles
	}
	marked := make([]bool, len(c.Boxes))
	for i := 1; i < len(c.Boxes); i++ {
		b := &c.Boxes[i]
		banner := b.Roles&(layout.Header|layout.Masthead) != 0 && b.Within&(layout.Main|layout.Article) == 0
		marked[i] = marked[b.Parent] || banner || b.Roles&chrome != 0 && b.Roles&layout.Warning == 0
		if b.Roles&layout.Main != 0 {
			marked[i] = false
		}
	}
	for i := range c.Blocks {
		leaf := c.Leaf(i)
		switch {
		case marked[c.Blocks[i].Box]:
			c.keep[i] = c.keep[i] && (leaf.Within&landmarks == 0 || c.chances[i] > 0.8)
		case roles&layout.Main != 0:
			c.keep[i] = c.keep[i] || leaf.Within&layout.Main != 0
		default:
			c.keep[i] = c.keep[i] || leaf.Linked*2 <= leaf.Size
		}
	}
}
