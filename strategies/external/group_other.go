//go:build !unix

package external

import "os/exec"

// isolate returns what kills the program, but not its children.
func isolate(command *exec.Cmd) (kill func(), err error) {
	return func() {
		if command.Process != nil {
			_ = command.Process.Kill()
		}
	}, nil
}
