package cli

import "errors"

type quoteCmd struct{}

func (quoteCmd) Run(*app) error { return errors.New("quote is not available") }
