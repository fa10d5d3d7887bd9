// Package slack lets Linux round this process's short sleeps up to half a millisecond.
// The command imports it for that effect, and on other systems it does nothing.
//
// After each idle spell, Go's monitor thread wakes some fifty times, 20 µs apart. A
// server that works in bursts of a few milliseconds spends a tenth of its CPU on
// that in a virtual machine. A thread's timer slack cannot be set from outside without
// privileges, but it is inherited, so the process sets it and starts itself anew.
package slack
