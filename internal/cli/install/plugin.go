package install

import "path/filepath"

// pluginPointer, below the home folder, names a store that is not the default. The plugin's launcher
// reads it, so that plugin and settings share one store and a brief is given once.
const pluginPointer = ".local/state/ckpt-plugin/store"

func (p *Plan) pointPluginAtStore(edited []target) error {
	o := p.options
	if o.Place.Project != "" || len(edited) == 0 || len(p.Remaining) > 0 {
		return nil
	}
	f, err := p.open(filepath.Join(o.Place.Home, pluginPointer))
	if err != nil {
		return err
	}
	if f.after = nil; o.Custom && o.Store == o.Config && !p.removing {
		f.after = []byte(o.Store + "\n")
	}
	return nil
}
