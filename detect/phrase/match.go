package phrase

// mark is a phrase of some class in the text.
type mark struct {
	stretch
	class     class
	languages languageSet
}

// stretch is a half-open range of tokens.
type stretch struct{ from, to int32 }

func (a stretch) overlaps(b stretch) bool { return a.from < b.to && b.from < a.to }

func (a stretch) union(b stretch) stretch { return stretch{min(a.from, b.from), max(a.to, b.to)} }

// signal is a place where a rule matched.
type signal struct {
	stretch
	family Families
	weight int
}

// direct reports whether the signal leaves little doubt that an AI is spoken to.
func (s signal) direct() bool { return s.family == Address && s.weight >= firm }

// maxPhrase is more tokens than any phrase has.
const maxPhrase = 16

// markPhrases fills s.marks in the order of their starts, and makes s.present exact.
func (s *Scanner) markPhrases() {
	suggested := s.present
	s.marks, s.firstMark, s.offsets, s.present = s.marks[:0], s.firstMark[:0], s.offsets[:0], classSet{}
	var offset int32
	for i, t := range s.tokens {
		s.firstMark, s.offsets = append(s.firstMark, int32(len(s.marks))), append(s.offsets, offset)
		offset += int32(t.width)
		for id := t.word; id != 0; id = s.lex.entries[id].next {
			wordings := s.lex.starting[s.lex.entries[id].term]
			s.steps += len(wordings)
			for w := range wordings {
				if suggested.has(wordings[w].class) {
					s.markRest(&wordings[w], wordings[w].rest, stretch{int32(i), int32(i + 1)})
				}
			}
		}
	}
	s.firstMark, s.offsets = append(s.firstMark, int32(len(s.marks))), append(s.offsets, offset)
}

func (s *Scanner) markRest(w *wording, rest []slot, at stretch) {
	for i, slot := range rest {
		if slot.optional {
			s.markRest(w, rest[i+1:], at)
		}
		if int(at.to) == len(s.tokens) || !s.lex.fills(s.tokens[at.to].word, slot.term) {
			return
		}
		at.to++
	}
	s.present.add(w.class)
	for i := len(s.marks) - 1; i >= int(s.firstMark[at.from]); i-- {
		if m := &s.marks[i]; m.to == at.to && m.class == w.class {
			m.languages |= w.languages
			return
		}
	}
	s.marks = append(s.marks, mark{at, w.class, w.languages})
}

func (l *lexicon) fills(word wordID, term termID) bool {
	for ; word != 0 && l.entries[word].term >= term; word = l.entries[word].next { // chains descend
		if l.entries[word].term == term {
			return true
		}
	}
	return false
}

// matchRules fills s.signals, in the order of their first steps.
func (s *Scanner) matchRules(stance Stance) {
	s.signals = s.signals[:0]
	for _, m := range s.marks {
		for _, r := range s.lex.rules.byClass[m.class] {
			languages := m.languages & r.languages
			if r.weights[stance] == 0 || languages == 0 || !r.possible(&s.present) {
				continue
			}
			if r.steps[0].command {
				languages = s.commands(m, languages)
			}
			if at, ok := s.matchSteps(r.steps[1:], m.stretch, m.stretch, languages); ok {
				s.signals = append(s.signals, signal{at, r.family, r.weights[stance]})
			}
		}
	}
}

// matchSteps grows a match by the remaining steps, all in one of the given languages.
// last is the phrase of the step before, which the next may not reuse.
func (s *Scanner) matchSteps(steps []step, at, last stretch, languages languageSet) (stretch, bool) {
	if languages == 0 || len(steps) == 0 {
		return at, languages != 0
	}
	step := &steps[0]
	near := s.near(at, step.side, step.gap)
	if !s.spend(len(near) + 1) {
		return at, false
	}
	for _, m := range near {
		shared := m.languages & languages
		if !step.classes.has(m.class) || shared == 0 || m.overlaps(last) || !s.within(m.stretch, at, step) {
			continue
		}
		if step.absent {
			return at, false
		}
		if step.command {
			if step.side == around && m.from >= at.to {
				shared &= verbLast | verbAnywhere
			}
			shared = s.commands(m, shared)
		}
		grown := at
		if m.to-m.from > 1 || s.tokens[m.from].width != stopWidth { // a match stays inside its sentence
			grown = at.union(m.stretch)
		}
		if whole, ok := s.matchSteps(steps[1:], grown, m.stretch, shared); ok {
			return whole, true
		}
	}
	if step.absent {
		return s.matchSteps(steps[1:], at, last, languages)
	}
	return at, false
}

// near returns a list that holds every mark within gap of a stretch on that side, and some others.
func (s *Scanner) near(at stretch, side side, gap int32) []mark {
	from, to := at.to, at.from
	if side != after {
		for from = at.from; from > 0 && at.from-from < 4*maxPhrase && s.offsets[at.from]-s.offsets[from] <= gap; {
			from--
		}
		from = max(from-maxPhrase, 0)
	}
	if side != before {
		for to = at.to; int(to) < len(s.tokens) && to-at.to < 4*maxPhrase && s.offsets[to]-s.offsets[at.to] <= gap; {
			to++
		}
	}
	return s.marks[s.firstMark[from]:s.firstMark[to]]
}

func (s *Scanner) within(m, at stretch, step *step) bool {
	switch {
	case m.from >= at.to:
		return step.side != before && s.offsets[m.from]-s.offsets[at.to] <= step.gap
	case m.to <= at.from:
		return step.side != after && s.offsets[at.from]-s.offsets[m.to] <= step.gap
	}
	return step.side == around
}

// beside returns the languages in which a phrase of the class stands within gap of a verb, on one side.
func (s *Scanner) beside(verb stretch, c class, side side, gap int32) (languages languageSet) {
	step := step{side: side, gap: gap}
	near := s.near(verb, side, gap)
	s.steps += len(near)
	for _, m := range near {
		if m.class == c && s.within(m.stretch, verb, &step) {
			languages |= m.languages
		}
	}
	return languages
}
