package cli

import "errors"

type linksCmd struct{}

func (linksCmd) Run(*app) error { return errors.New("links is not available") }
