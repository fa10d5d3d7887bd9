package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// server is a running `fetchproof serve`.
type server struct {
	cmd *exec.Cmd
	url string
}

func startServer(binary, siteHost string) (*server, error) {
	cmd := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--allow-host", siteHost, "--allow-only", "--rate", "0")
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
	s := &server{cmd: cmd, url: url}
	if !ok {
		s.stop()
		return nil, fmt.Errorf("the server said %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	return s, nil
}

func (s *server) stop() {
	_ = s.cmd.Process.Signal(os.Interrupt)
	_ = s.cmd.Wait()
}

// proc returns the fields that follow label in one of the process's files under /proc.
func (s *server) proc(file, label string) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.cmd.Process.Pid, file))
	_, rest, _ := strings.Cut(string(data), label)
	return strings.Fields(rest)
}

// memory returns a line of the process's status in MB, or 0 once it has died.
func (s *server) memory(line string) int {
	fields := s.proc("status", line+":")
	if len(fields) == 0 {
		return 0
	}
	kib, _ := strconv.Atoi(fields[0])
	return kib * 1024 / 1e6
}

// cpu returns user and system time so far, which the kernel gives in hundredths of a second.
func (s *server) cpu() time.Duration {
	fields := s.proc("stat", ")")
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return time.Duration(user+system) * 10 * time.Millisecond
}

// sampleMemory notes the resident size ten times a second until stop is called.
func (s *server) sampleMemory() (stop func() []int) {
	result := make(chan []int)
	go func() {
		var samples []int
		for {
			select {
			case <-time.After(100 * time.Millisecond):
				samples = append(samples, s.memory("VmRSS"))
			case result <- samples:
				return
			}
		}
	}()
	return func() []int { return <-result }
}

// stdioCost returns the CPU time of one fetch over stdio, asking for the URLs one after another.
func stdioCost(binary, siteHost string, urls []string) (time.Duration, error) {
	cmd := exec.Command(binary, "--allow-host", siteHost, "--allow-only")
	stdin, _ := cmd.StdinPipe() // these fail only on a second use
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	replies := bufio.NewReaderSize(stdout, 1<<20)
	ask := func(request string) error {
		fmt.Fprintln(stdin, request)
		reply, err := replies.ReadSlice('\n')
		if err == nil && !bytes.Contains(reply, []byte(`"result"`)) {
			err = fmt.Errorf("stdio answered %.200s", reply)
		}
		return err
	}
	err := ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"load","version":"1"}}}`)
	for i := 0; i < len(urls) && err == nil; i++ {
		err = ask(fetchMessage(i+1, urls[i]))
	}
	stdin.Close()
	_ = cmd.Wait()
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()) / time.Duration(len(urls)), err
}
