package cli

import "errors"

type installCmd struct{}

func (installCmd) Run(*app) error { return errors.New("install is not available") }
