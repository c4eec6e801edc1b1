package checkpoint

import "time"

// Note is something that a person or an agent said to remember.
type Note struct {
	ID string `json:"id"`
	// Project is empty for a global note, which belongs to the user and is never pushed.
	Project  string   `json:"project,omitempty"`
	Route    string   `json:"route,omitempty"`
	Category string   `json:"category"`
	Text     string   `json:"text"`
	Example  string   `json:"example,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Critical pins the note into every brief of its project.
	Critical bool   `json:"critical,omitempty"`
	Origin   Origin `json:"origin"`
	// From names the file or machine that an imported or pulled note came from.
	From string `json:"from,omitempty"`
	// Force is set on a rule that the user gave or ended. ForceAt is when it last changed, or the note was pinned.
	Force   Force     `json:"force,omitempty"`
	ForceAt time.Time `json:"force_at,omitzero"`
	// Session is where the user said the rule, if it was not written down as a note.
	Session string `json:"session,omitempty"`
	// Uses counts how often the note was remembered.
	Uses    int       `json:"uses"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
}

// Force says whether a note holds as a rule.
type Force string

// A rule that Stands is in every brief that has room. Lifted ends one that stood or was pinned, and Dropped one of a task.
const (
	Stands  Force = "stands"
	Lifted  Force = "lifted"
	Dropped Force = "dropped"
)

// Binds reports whether the note goes into briefs.
func (n Note) Binds() bool { return n.Critical || n.Force == Stands }

// Ended reports whether the note is of a rule that no longer holds.
func (n Note) Ended() bool { return n.Force == Lifted || n.Force == Dropped }

// OfTask reports whether the note only marks a rule of one task, and so is no more for sharing than that session is.
func (n Note) OfTask() bool { return n.Session != "" && !n.Binds() && n.Force != Lifted }
