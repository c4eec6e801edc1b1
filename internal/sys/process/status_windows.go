package process

import (
	"strconv"

	"golang.org/x/sys/windows"
)

func open(pid int) (windows.Handle, error) {
	return windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
}

func exists(pid int) bool {
	handle, err := open(pid)
	return err == nil && windows.CloseHandle(handle) == nil
}

func status(pid int) (birth string, ended bool) {
	const stillActive = 259
	handle, err := open(pid)
	if err != nil {
		return "", true
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) == nil {
		birth = strconv.FormatInt(created.Nanoseconds(), 10)
	}
	var code uint32
	return birth, windows.GetExitCodeProcess(handle, &code) != nil || code != stillActive
}

// args has nothing to give: Windows has no documented call for it.
func args(int) []string { return nil }
