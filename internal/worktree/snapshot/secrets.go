package snapshot

import (
	"path"
	"slices"
	"strings"
)

var secretNames = [...]string{
	".env", ".env.*", ".env-*", "*.env", ".envrc", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
	"*.tfstate", "*.tfstate.backup", "*.tfvars", "kubeconfig", "*.kubeconfig", "*.secret", "*.token",
}

func isSecretName(name string) bool {
	switch path.Ext(name) {
	case ".example", ".sample", ".template", ".dist", ".pub", ".md", ".go", ".js", ".ts", ".py", ".rb":
		return false
	}
	if isSettingsName(name) {
		stem := strings.TrimPrefix(strings.TrimSuffix(name, path.Ext(name)), ".")
		if slices.Contains([]string{"secret", "secrets", "credentials", "service-account", "service_account"}, stem) {
			return true
		}
	}
	return slices.ContainsFunc(secretNames[:], func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// isSettingsName tells the files in which a credential is likely to be real. Source code is always
// held: a made-up key in a test must not cost the test.
func isSettingsName(name string) bool {
	switch path.Ext(name) {
	case "", name, ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".txt":
		return true
	}
	return false
}
