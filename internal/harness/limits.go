package harness

// Limits are the user's settings that move the point at which a client compacts. What is not set is zero.
// A hook reads them, and they are kept with the session: the watcher has another environment.
type Limits struct {
	// Window is the part of the model's window that the client is to fill. ByModel replaces it for some models.
	Window  int            `json:"window,omitempty"`
	ByModel map[string]int `json:"by_model,omitempty"`
	// MaxWindow is the most that any model's window is taken to be.
	MaxWindow int `json:"max_window,omitempty"`
	// Share, from 0 to 1, and Tokens say how full the context may get.
	Share  float64 `json:"share,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
	// Off says that the client does not compact by itself.
	Off bool `json:"off,omitempty"`
}

// AutoWindow is a Window that the user has left to the client.
const AutoWindow = -1

// Limiter is an Agent whose user can move that point.
type Limiter interface {
	// Limits reads the settings of a client that was started in dir. pid is its process, or 0.
	// It passes over a setting that the client would refuse.
	Limits(dir string, pid int, getenv Getenv) Limits
}
