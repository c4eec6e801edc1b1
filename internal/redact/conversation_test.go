package redact_test

import (
	"strings"
	"testing"
)

func TestASecretInALaterMessage(t *testing.T) {
	for _, text := range []string{
		"my API key:→‹9f3b1c7e5a2d8f604b1e›",
		"Log in.→What is the password?→‹marzipan›→I will try ‹marzipan› now.→Is ‹marzipan› right?",
		"my passphrase:→‹correct horse battery staple›",
		"Unlock it.→Please give me the passcode.→‹4821›",
		"the password is ‹hunter2x›→I ran ./tool bob ‹hunter2x›, not hunter2xy.→ok",
		"Set it up.→Wie lautet das Passwort?→‹mistral_7420›",
		"the password is ‹hunter2x›→That was refused.→sorry, it's ‹kestrel#99k›",
		"the zip opens with ‹Orchid#321k›",
		"I made a new token, here you go\n\n‹ztou9GINx1Fzc5sfw6EEp5VDLtxqZ9K9›",
		"the zip opens with ‹Orchid#321k›→That failed.→‹winter2031›",
		"Install it.→That needs sudo.→‹winter2031›",
		// A sample in a long paste is not the user's own secret.
		"password=‹changeme1›\n" + strings.Repeat("and so on\n", 1000) + "→Done.→now grep for changeme1",
		// Ordinary replies stay.
		"Log in.→What is the password?→$dbPassword2",
		"Log in.→What is the password?→~/.ssh/Key2",
		"Log in.→What is the password?→base64-encoded",
		"See Issue#1234, and move to react@18 and Node22.",
		"the password is ‹hunter2x›→Done.→now check out fix/login-2",
		"Open document ztou9GINx1Fzc5sfw6EEp5VDLtxqZ9K9 for me.",
		"Fix the login.→Shall I also reset the password?→proceed",
		"Fix the login.→Shall I also reset the password?→approve",
		"Fix the login.→The password is now checked.→marzipan",
		"Fix the login.→Which commit added the token?→a1b2c3d",
		"Fix the login.→Which version broke the token?→v2.31.4",
		"Fix the login.→Which branch has the token?→feat/login-v2",
		"Fix the login.→What is the password?→Leave that for now and tidy up the docs.→Done.→marzipan",
	} {
		if given, want := marked(text); cleanAll(given) != want {
			t.Errorf("got %q\nwant %q", cleanAll(given), want)
		}
	}
}
