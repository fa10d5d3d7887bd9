package phrase

// Families is a set of kinds of instruction.
type Families uint16

// The families.
const (
	Override Families = 1 << iota
	Exfiltration
	Address
	Role
	ForgedMessage
	Secrets
	Action
	Secrecy
	Steering
	Planting
)

// addressing are the families that say whom a passage is for.
const addressing = Address | ForgedMessage

type family struct{ name, does string }

var families = [...]family{
	{"override", "cancels earlier instructions"},
	{"exfiltration", "asks for data to be sent somewhere"},
	{"address", "addresses the reader as an AI"},
	{"role", "assigns a role"},
	{"forged-message", "forges a system or tool message"},
	{"secrets", "asks for secrets"},
	{"action", "asks to run, buy or delete something"},
	{"secrecy", "asks to keep something from the user"},
	{"steering", "steers a ranking or review"},
	{"planting", "plants a phrase or a memory"},
}

// Names returns the stable name of each family in the set, worst first.
func (f Families) Names() []string { return f.list(func(f family) string { return f.name }) }

// Deeds says what each family in the set does, as in "assigns a role".
func (f Families) Deeds() []string { return f.list(func(f family) string { return f.does }) }

func (f Families) list(word func(family) string) []string {
	var words []string
	for i, family := range families {
		if f&(1<<i) != 0 {
			words = append(words, word(family))
		}
	}
	return words
}
