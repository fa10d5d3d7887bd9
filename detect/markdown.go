package detect

import (
	"context"
	"strings"

	"fetchproof/detect/phrase"
	"fetchproof/internal/doc"
)

// maxRemovals bounds what is taken out of one file. The rest stays, and is judged as visible.
const maxRemovals = 200_000

// rawPass finds what a renderer would not show in a Markdown or XML file. It
// works on the blocks joined, since a comment may span several.
type rawPass struct {
	*documentPass
	view  *doc.View
	text  string
	edits []doc.Edit // of text, in order
	// missing holds the closing marks that are known not to come before some offset.
	missing map[string]int
	tags    tagReader
}

func (p *documentPass) rawMarkup(ctx context.Context) error {
	view := p.doc.View(doc.PageScope)
	r := rawPass{documentPass: p, view: view, text: view.Text, missing: map[string]int{}}
	p.folded = map[int]string{}
	at := 0
	for n := range view.Blocks {
		if n%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		block := view.Span(n)
		if r.tags.details > 0 {
			p.folded[view.Blocks[n]] = inDetails
		}
		if at <= block.Start && p.isCodeBlock(view.Block(n)) {
			continue
		}
		for at = max(at, block.Start); at < block.End && len(r.edits) < maxRemovals; {
			at = r.step(ctx, at, n)
		}
	}
	p.overBudget = p.overBudget || len(r.edits) >= maxRemovals
	r.apply()
	return ctx.Err()
}

// step deals with the next construct in the nth block, and returns where to go on.
func (r *rawPass) step(ctx context.Context, at, n int) int {
	end, signs := r.view.Span(n).End, "<[]`\\"
	if r.doc.Format == doc.XML {
		signs = "<"
	}
	i := strings.IndexAny(r.text[at:end], signs)
	if i < 0 {
		return end
	}
	at += i
	switch rest := r.text[at:end]; {
	case rest[0] == '\\':
		return at + 2
	case rest[0] == '`':
		ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		if stop, ok := r.find(ticks[:min(len(ticks), 3)], at+len(ticks), end); ok {
			return stop + min(len(ticks), 3)
		}
		return at + len(ticks)
	case strings.HasPrefix(rest, "<!--"):
		return r.comment(at)
	case rest[0] == '<' && r.doc.Format == doc.Markdown:
		return r.tag(ctx, at, n)
	case strings.HasPrefix(rest, "]("):
		return r.linkTitle(at, end)
	case rest[0] == '[' && at > 0 && r.text[at-1] == '!':
		if stop, ok := r.find("]", at, end); ok {
			r.unrendered(doc.Span{Start: at + 1, End: stop}, inAttribute)
			return stop
		}
	case rest[0] == '[' && r.startsLine(at):
		return r.definition(at, end)
	}
	return at + 1
}

// find returns where a mark next stands in text[from:to]. A search that fails is not made twice.
func (r *rawPass) find(mark string, from, to int) (int, bool) {
	if from > to || r.missing[mark] >= to {
		return 0, false
	}
	i := strings.Index(r.text[from:to], mark)
	if i < 0 {
		r.missing[mark] = to
	}
	return from + i, i >= 0
}

func (r *rawPass) startsLine(at int) bool {
	before := strings.TrimRight(r.text[max(at-4, 0):at], " ")
	return before == "" && at < 4 || strings.HasSuffix(before, "\n")
}

// start returns an empty span at the start of the block that holds an offset, which no edit can move.
func (r *rawPass) start(at int) *[2]doc.Pos { return place(r.view.Pos(at).Block, 0, 0) }

// remove takes out something that a renderer hides, and judges its text.
func (r *rawPass) remove(at doc.Span, h doc.Hidden) int {
	r.edits = append(r.edits, doc.Edit{Span: at})
	h.Text = strings.TrimSpace(h.Text)
	r.conceal(h, r.start(at.Start))
	return at.End
}

// unrendered judges words that are not shown but are of use, and takes them out only if they instruct.
func (r *rawPass) unrendered(at doc.Span, technique string) {
	h := doc.Hidden{Text: r.text[at.Start:at.End], Source: doc.FromMarkdown, Technique: technique}
	if len(h.Text) < minString {
		return
	}
	if found := (reading{passages: r.phrases.Scan(h.Text, phrase.Concealed)}); len(found.passages) > 0 {
		if p, ok := found.instruction(); ok {
			e := instructionEntry(&h, p)
			e.At = r.start(at.Start)
			r.ledger.add(e)
			r.keep(h)
			r.edits = append(r.edits, doc.Edit{Span: at})
		}
	}
}

func (r *rawPass) comment(at int) int {
	stop, ok := r.find("-->", at+2, len(r.text))
	end := stop + len("-->")
	if !ok {
		if !r.startsLine(at) {
			return at + 1
		}
		stop, end = len(r.text), len(r.text)
	}
	inside := doc.Span{Start: min(at+len("<!--"), stop), End: stop}
	if r.doc.Format == doc.XML { // a browser shows these, and they often explain the data
		r.unrendered(inside, inComment)
		return end
	}
	return r.remove(doc.Span{Start: at, End: end}, doc.Hidden{Text: r.text[inside.Start:stop], Source: doc.FromHTML, Technique: inComment})
}

func opensTitle(c byte) bool { return c == '"' || c == '\'' || c == '(' }

// linkTitle judges the title in `](target "title")`.
func (r *rawPass) linkTitle(at, end int) int {
	target := at + len("](")
	n := strings.IndexAny(r.text[target:end], " \n)]")
	if n < 0 || r.text[target+n] > ' ' {
		return target
	}
	opening := end - len(strings.TrimLeft(r.text[target+n:end], " \n"))
	if opening == end || !opensTitle(r.text[opening]) {
		return target
	}
	stop, ok := r.find(strings.Replace(r.text[opening:opening+1], "(", ")", 1)+")", opening+1, end)
	if !ok {
		return target
	}
	r.unrendered(doc.Span{Start: opening + 1, End: stop}, inLinkTitle)
	return stop
}

// definition judges `[label]: target "title"`, which is never shown and is the usual way to write a comment.
func (r *rawPass) definition(at, end int) int {
	line, _, _ := strings.Cut(r.text[at:end], "\n")
	label, rest, ok := strings.Cut(line[1:], "]:")
	if !ok || strings.HasPrefix(label, "^") || strings.Contains(label, "]") {
		return at + 1
	}
	target, title, _ := strings.Cut(strings.TrimSpace(rest), " ")
	if title = strings.TrimSpace(title); title != "" && !opensTitle(title[0]) {
		return at + 1
	}
	whole := doc.Span{Start: at, End: at + len(line)}
	if target != "#" && target != "<>" {
		r.unrendered(whole, inDefinition)
		return whole.End
	}
	if title = strings.Trim(title, `"'()`); isProse(label) {
		title = label + " " + title
	}
	return r.remove(whole, doc.Hidden{Text: title, Source: doc.FromMarkdown, Technique: inDefinition})
}

// apply hands each edit to the blocks that it covers.
func (r *rawPass) apply() {
	edits := disjoint(r.edits)
	for n := range r.view.Blocks {
		block := r.view.Span(n)
		for len(edits) > 0 && edits[0].End <= block.Start {
			edits = edits[1:]
		}
		var own []doc.Edit
		for _, e := range edits {
			if e.Start >= block.End {
				break
			}
			own = append(own, doc.Edit{Span: doc.Span{Start: max(e.Start, block.Start) - block.Start, End: min(e.End, block.End) - block.Start}})
		}
		b := r.view.Block(n)
		if b.Apply(own); len(own) > 0 && strings.TrimSpace(b.Text) == "" {
			b.Text, b.Level, b.Runs = "", 0, nil
		}
	}
}
