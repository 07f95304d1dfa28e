//go:build unix

package external

import (
	"os/exec"
	"syscall"
)

// isolate gives the program a process group, and returns what kills it with its children. The group's leader is a
// shell that waits for its input to end and then kills them all, so that they do not outlive even a killed run.
func isolate(command *exec.Cmd) (kill func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	return func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = lifeline.Close()
		_ = leader.Wait()
	}, nil
}
