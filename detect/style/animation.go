package style

import (
	"slices"
	"strings"

	"fetchproof/detect/style/css"
)

// patience is how many seconds a reader waits for an animation to end.
const patience = 60

// keyframes holds the declarations at the two ends of an animation.
type keyframes struct {
	from, to block
	steps    int
}

func parseKeyframes(body string) *keyframes {
	k, ends := &keyframes{}, 0
	for item := range css.Items(body, false) {
		for offset := range css.Commas(strings.ToLower(css.Uncomment(item.Head))) {
			switch k.steps++; offset {
			case "from", "0%":
				k.from.declarations = append(k.from.declarations, parseBlock(item.Body).declarations...)
			case "to", "100%":
				k.to.declarations = append(k.to.declarations, parseBlock(item.Body).declarations...)
			default:
				continue
			}
			if ends++; ends == maxListItems {
				return k
			}
		}
	}
	return k
}

// settledFrames returns the keyframes that hold once an element's animations have run, and whether any animation has no known end.
func (p *Page) settledFrames(c *computed) (frames []*block, restless bool) {
	setting := func(id property, i int) string {
		if w := c.winner(id); w != nil && p.spend(len(w.resolved)) {
			list := slices.Collect(css.Commas(w.resolved))
			return list[i%len(list)]
		}
		return properties[id].initial
	}
	amount := func(id property, i int) float64 {
		q, _ := css.DefaultFont.Quantity(setting(id, i))
		return q.N
	}
	for i, name := range slices.Collect(css.Commas(c.winner(pAnimationName).resolved)) {
		k := p.keyframesNamed(css.Unquote(name))
		if k == nil {
			restless = restless || name != "none" && p.Unread > 0
			continue
		}
		fill, direction, delay := setting(pAnimationFill, i), setting(pAnimationDirection, i), amount(pAnimationDelay, i)
		start, end := &k.from, &k.to
		if strings.HasSuffix(direction, "reverse") {
			start, end = end, start
		}
		if strings.HasPrefix(direction, "alternate") && int(amount(pAnimationCount, i))%2 == 0 {
			end = start
		}
		switch stalled := setting(pAnimationState, i) == "paused" || delay > patience; {
		case stalled && delay > 0 && fill != "backwards" && fill != "both":
		case stalled || amount(pAnimationDuration, i) > patience && fill != "forwards" && fill != "both":
			frames = append(frames, start)
		case setting(pAnimationCount, i) == "infinite":
			frames = append(frames, k.constant())
			restless = restless || len(frames[len(frames)-1].declarations) == 0
		case fill == "forwards" || fill == "both":
			frames = append(frames, end)
		}
	}
	return frames, restless
}

// constant returns the declarations of an animation that has only two ends, both alike.
func (k *keyframes) constant() *block {
	if k.steps > 2 || !slices.Equal(k.from.declarations, k.to.declarations) {
		return &block{}
	}
	return &k.to
}

func (p *Page) keyframesNamed(name string) *keyframes {
	body, ok := p.keyframes[name]
	if ok && p.animations[name] == nil && p.spend(len(body)/8) {
		k := parseKeyframes(body)
		p.admit(&k.from)
		p.admit(&k.to)
		p.animations[name] = k
	}
	return p.animations[name]
}
