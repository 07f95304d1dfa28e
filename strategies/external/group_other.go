//go:build !unix

package external

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

// killGroup kills only the program itself, for lack of process groups.
func killGroup(leader *os.Process) error { return leader.Kill() }
