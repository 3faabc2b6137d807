package rig

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a lab that is killed from leaving servers behind.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
