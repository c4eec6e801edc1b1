package brief

import (
	"strconv"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

func originOf(st *session.Statement) checkpoint.Origin {
	switch {
	case st.ByUser():
		return checkpoint.FromUser
	case st.Voice.UserSide(): // It was pasted.
		return checkpoint.FromTool
	}
	return checkpoint.FromAgent
}

func sourceOf(st *session.Statement) string {
	switch st.Voice {
	case session.Answered:
		return inTurn("answer", st.Turn)
	case session.Refused:
		return inTurn("refusal", st.Turn)
	case session.Planned:
		return inTurn("plan", st.Turn)
	case session.Said:
		return inTurn("reply", st.Turn)
	}
	return "prompt " + strconv.Itoa(st.Turn)
}

func inTurn(what string, turn int) string { return what + " in turn " + strconv.Itoa(turn) }
