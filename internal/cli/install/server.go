package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"

	"ckpt/internal/cli/install/jsondoc"
	"ckpt/internal/cli/install/tomldoc"
	"ckpt/internal/harness"
)

const (
	serverName = "ckpt"
	jsonTable  = "mcpServers"
	tomlTable  = "mcp_servers"
)

// serverList is a file's MCP servers.
type serverList interface {
	// get returns the server with ckpt's name, or nil.
	get() (*Invocation, error)
	// set keeps the other settings that the user has given that server.
	set(Invocation) error
	remove() error
}

func (p *Plan) addServer(site harness.Site) error {
	want := p.options.invoke(serverProgram, site, "mcp")
	return p.editServers(site, func(list serverList, have *Invocation) error {
		switch {
		case have != nil && !have.runs(serverProgram):
			p.tell(fmt.Sprintf("%s has an MCP server of yours named %s; rename it and install again to get ckpt's tools", site.ServerFile, serverName))
		case !reflect.DeepEqual(have, &want):
			return list.set(want)
		}
		return nil
	})
}

func (p *Plan) removeServer(site harness.Site) error {
	return p.editServers(site, func(list serverList, have *Invocation) error {
		if have == nil || !have.runs(serverProgram) {
			return nil
		}
		return list.remove()
	})
}

func (p *Plan) editServers(site harness.Site, edit func(serverList, *Invocation) error) error {
	visit := func(list serverList) error {
		have, err := list.get()
		if err != nil {
			return err
		}
		return edit(list, have)
	}
	if filepath.Ext(site.ServerFile) == ".toml" {
		return p.editTOML(site.ServerFile, "MCP server", func(doc *tomldoc.Doc) error { return visit(tomlServers{doc}) })
	}
	return p.editJSON(site.ServerFile, "MCP server", func(doc *jsondoc.Doc) error { return visit(jsonServers{doc, site.Servers}) })
}

type jsonServers struct {
	doc *jsondoc.Doc
	harness.ServerList
}

func (s jsonServers) key() string { return cmp.Or(s.Key, jsonTable) }

func (s jsonServers) get() (*Invocation, error) {
	var servers map[string]json.RawMessage
	if err := s.doc.Get(&servers, s.key()); err != nil || servers[serverName] == nil {
		return nil, err
	}
	// An entry of another shape runs nothing of ckpt's, and so counts as the user's.
	server := &Invocation{}
	var listed struct{ Command []string }
	if !s.OneList {
		_ = json.Unmarshal(servers[serverName], server)
	} else if json.Unmarshal(servers[serverName], &listed) == nil && len(listed.Command) > 0 {
		server.Command, server.Args = listed.Command[0], listed.Command[1:]
	}
	return server, nil
}

func (s jsonServers) set(server Invocation) (err error) {
	set := func(field string, value any) {
		if err == nil {
			err = s.doc.Set(value, s.key(), serverName, field)
		}
	}
	if s.Type != "" {
		set("type", s.Type)
	}
	if s.OneList {
		set("command", server.words())
	} else {
		set("command", server.Command)
		set("args", server.Args)
	}
	return err
}

func (s jsonServers) remove() error { return s.doc.Remove(s.key(), serverName) }

type tomlServers struct{ doc *tomldoc.Doc }

func (s tomlServers) get() (*Invocation, error) {
	var file struct {
		Servers struct {
			Ckpt *Invocation `toml:"ckpt"`
		} `toml:"mcp_servers"`
	}
	err := s.doc.Decode(&file)
	return file.Servers.Ckpt, err
}

func (s tomlServers) set(server Invocation) error {
	return s.doc.Set(tomlTable, serverName, []tomldoc.Field{
		{Key: "command", Value: tomldoc.String(server.Command)},
		{Key: "args", Value: tomldoc.Strings(server.Args)},
	})
}

func (s tomlServers) remove() error { return s.doc.Remove(tomlTable, serverName) }
