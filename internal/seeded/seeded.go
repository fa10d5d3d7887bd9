// Package seeded makes property tests repeatable. A test file imports it for its
// effect: rapid then starts from a fixed seed, unless -rapid.seed gives another.
// No part of the product imports it.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
