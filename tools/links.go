package tools

import (
	"context"

	"fetchproof/internal/fault"
)

func (s *Set) linksTool() Tool {
	return define(s, Tool{Name: "check_links"},
		func(context.Context, Call, struct{}) (*struct{}, error) {
			return nil, fault.New(fault.Unsupported, "check_links is not available")
		}, func(struct{}, *struct{}) string { return "" })
}
