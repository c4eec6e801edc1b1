package tracker

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

func editable(data []byte) (text string, encode func([]byte) ([]byte, error), err error) {
	order := unicode.LittleEndian
	if bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		order = unicode.BigEndian
	} else if !bytes.HasPrefix(data, []byte{0xFF, 0xFE}) {
		return string(data), func(text []byte) ([]byte, error) { return text, nil }, nil
	}
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	decoded, err := utf16.NewDecoder().Bytes(data)
	if back, _ := utf16.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(back, data) {
		return "", nil, errors.New("the file is not valid UTF-16; save it again as UTF-8")
	}
	return string(decoded), utf16.NewEncoder().Bytes, nil
}

func lineEnding(text string) string {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0 || text[i] == '\n':
		return "\n"
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}
