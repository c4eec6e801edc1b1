package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func status(pid int) (birth string, ended bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", false
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), info.Proc.P_stat == zombie
}

func args(pid int) []string {
	block, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcArgs(block)
}
