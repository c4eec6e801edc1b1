//go:build !darwin && !windows

package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

func status(pid int) (birth string, ended bool) {
	const startTimeField = 19
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The fields follow the program's name, which is in brackets and may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTimeField {
		return "", false
	}
	return string(fields[startTimeField]), string(fields[0]) == "Z"
}

func args(pid int) []string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if len(line) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}
