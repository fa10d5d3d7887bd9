package tools

import (
	"context"

	"fetchproof/internal/fault"
)

func (s *Set) quoteTool() Tool {
	return define(s, Tool{Name: "check_quote"},
		func(context.Context, Call, struct{}) (*struct{}, error) {
			return nil, fault.New(fault.Unsupported, "check_quote is not available")
		}, func(struct{}, *struct{}) string { return "" })
}
