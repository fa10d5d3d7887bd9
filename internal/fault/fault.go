// Package fault is the error that a caller sees: a stable code, what happened
// and what to do next. How each front shows it is left to that front.
package fault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// Code is the stable name of a kind of failure.
type Code string

// The codes.
const (
	InputInvalid    Code = "INPUT_INVALID"
	Unauthorized    Code = "UNAUTHORIZED"
	PaymentRequired Code = "PAYMENT_REQUIRED"
	PolicyBlocked   Code = "POLICY_BLOCKED"
	Unsupported     Code = "UNSUPPORTED"
	Indeterminate   Code = "INDETERMINATE"
	RateLimited     Code = "RATE_LIMITED"
	UpstreamError   Code = "UPSTREAM_ERROR"
	UpstreamTimeout Code = "UPSTREAM_TIMEOUT"
	Internal        Code = "INTERNAL_ERROR"
)

var statuses = map[Code]int{
	InputInvalid:    http.StatusBadRequest,
	Unauthorized:    http.StatusUnauthorized,
	PaymentRequired: http.StatusPaymentRequired,
	PolicyBlocked:   http.StatusForbidden,
	Unsupported:     http.StatusUnprocessableEntity,
	Indeterminate:   http.StatusUnprocessableEntity,
	RateLimited:     http.StatusTooManyRequests,
	UpstreamError:   http.StatusBadGateway,
	UpstreamTimeout: http.StatusGatewayTimeout,
	Internal:        http.StatusInternalServerError,
}

// Status returns the HTTP status that the code has on REST.
func (c Code) Status() int { return statuses[c] }

// Error is a failure worded for the caller.
type Error struct {
	Code  Code
	What  string // a sentence, without its full stop
	Next  string // likewise
	Cause error  // for errors.As; never shown
}

// New returns an error that says what happened. Add the next step with [Error.Then].
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, What: fmt.Sprintf(format, args...)}
}

// Then sets what the caller can do next.
func (e *Error) Then(next string) *Error {
	e.Next = next
	return e
}

// Because records the underlying error.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

// Message is what happened and what to do next, without the code.
func (e *Error) Message() string {
	if e.Next == "" {
		return e.What + "."
	}
	return e.What + ". " + e.Next + "."
}

func (e *Error) Error() string { return "Error " + string(e.Code) + ": " + e.Message() }

func (e *Error) Unwrap() error { return e.Cause }

// From returns err as the caller should see it. The text of an error that nobody worded is withheld.
func From(err error) *Error {
	if worded, ok := errors.AsType[*Error](err); ok {
		return worded
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return New(UpstreamTimeout, "the call ran out of time or was cancelled").Then("Try again, or try a smaller page").Because(err)
	}
	return New(Internal, "fetchproof failed unexpectedly").Then("Try another page, and report this as a bug").Because(err)
}
