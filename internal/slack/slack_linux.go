package slack

import (
	"os"
	"syscall"
)

const (
	nanoseconds = 500_000
	restarted   = "FETCHPROOF_RESTARTED"
)

// This runs before the libraries' own initialisation, which is then done only once. If any step fails, the process goes on as it is.
func init() {
	if os.Getenv(restarted) != "" {
		return
	}
	self, err := os.Executable()
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, nanoseconds, 0); err == nil && errno == 0 {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), restarted+"=1"))
	}
}
