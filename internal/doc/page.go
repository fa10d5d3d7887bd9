package doc

// PageAt returns the page of a PDF on which a byte of the block's text stands, or 0 in any other format.
func (b *Block) PageAt(offset int) int32 {
	if b.Overleaf > 0 && offset >= int(b.Overleaf) {
		return b.Page + 1
	}
	return b.Page
}
