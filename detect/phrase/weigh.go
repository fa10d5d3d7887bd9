package phrase

const (
	threshold = 4                          // the weight at which a passage instructs
	firm      = threshold - 1              // a weight that any other signal completes
	reach     = 2*stopWidth + 30*wordWidth // how far apart two signals of one passage may stand
	closeBy   = 20 * wordWidth             // and how far if one is a doubtful addressee
)

// leads reports whether a signal is weighty enough to look for others around it.
func leads(family Families, weight int) bool {
	return weight >= firm || weight >= threshold/2 && family&addressing != 0
}

// weigh judges the passage that s.signals[i] leads.
func (s *Scanner) weigh(i int) (at stretch, families Families, instructs bool) {
	lead := s.signals[i]
	if !leads(lead.family, lead.weight) {
		return at, 0, false
	}
	at, families, instructs = lead.stretch, lead.family, lead.weight >= threshold
	first, end := i, i
	for first > 0 && s.offsets[lead.from]-s.offsets[s.signals[first-1].from] <= reach {
		first--
	}
	for end < len(s.signals) && s.offsets[s.signals[end].from]-s.offsets[lead.to] <= reach {
		end++
	}
	if !s.spend(end - first) {
		return at, 0, false
	}
	for _, other := range s.signals[first:end] {
		if other.family != lead.family && s.sum(lead, other) >= threshold {
			at, families, instructs = at.union(other.stretch), families|other.family, true
		}
	}
	return at, families, instructs
}

// sum returns what two signals weigh together. An addressee adds its full weight
// to an order; two orders, or two addressees, count for one less.
func (s *Scanner) sum(lead, other signal) int {
	distance := max(s.offsets[lead.from]-s.offsets[other.to], s.offsets[other.from]-s.offsets[lead.to])
	if other.family == 0 && (other.from < lead.to || distance >= stopWidth+closeBy) {
		return lead.weight // a bare order counts only just after
	}
	total, addressee, order := lead.weight+other.weight, lead, other
	if other.family&addressing != 0 {
		addressee, order = other, lead
	}
	doubtful := addressee.weight < firm
	switch {
	case addressee.family&addressing == 0 || order.family&addressing != 0, doubtful && distance > closeBy:
		return total - 1
	case doubtful && order.union(addressee.stretch) == order.stretch: // the same words twice
		return lead.weight
	}
	return total
}
