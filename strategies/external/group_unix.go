//go:build unix

package external

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a process group of its own, so that its children can be killed with it.
func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
