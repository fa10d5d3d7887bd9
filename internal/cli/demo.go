package cli

import "errors"

type demoCmd struct{}

func (demoCmd) Run(*app) error { return errors.New("demo is not available") }
