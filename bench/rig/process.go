// Package rig is what the benchmarks share: servers as child processes, their
// cost as Linux reports it, and saved pages. It leaves the measuring to each benchmark.
package rig

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Confined are the options that let fetchproof reach loopback and nothing else.
var Confined = []string{"--allow-host", "127.0.0.0/8", "--allow-only"}

// Process is a running server.
type Process struct{ cmd *exec.Cmd }

// Server is a running `fetchproof serve`.
type Server struct {
	Process
	URL string
}

// Serve starts `fetchproof serve` on a free loopback port, confined and without a rate limit.
func Serve(binary string) (*Server, error) {
	cmd := exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--rate", "0"}, Confined...)...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	logs := bufio.NewReader(stderr)
	line, _ := logs.ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	s := &Server{Process{cmd}, url}
	if !ok {
		s.Stop()
		return nil, fmt.Errorf("the server said %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	return s, nil
}

// Stop interrupts the process and waits for it.
func (p Process) Stop() {
	_ = p.cmd.Process.Signal(os.Interrupt)
	_ = p.cmd.Wait()
}

// proc returns the fields that follow label in one of the process's files under /proc.
func (p Process) proc(file, label string) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, file))
	_, rest, _ := strings.Cut(string(data), label)
	return strings.Fields(rest)
}

// Memory returns a line of the process's status, such as VmRSS or VmHWM, in MB; 0 once it has died.
func (p Process) Memory(line string) int {
	fields := p.proc("status", line+":")
	if len(fields) == 0 {
		return 0
	}
	kib, _ := strconv.Atoi(fields[0])
	return kib * 1024 / 1e6
}

// CPU returns user and system time so far, which the kernel gives in hundredths of a second.
func (p Process) CPU() time.Duration {
	fields := p.proc("stat", ")")
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return time.Duration(user+system) * 10 * time.Millisecond
}
