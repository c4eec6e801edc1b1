package redact_test

import (
	"strings"
	"testing"

	"ckpt/internal/redact"
)

// marked takes text in which each secret stands between ‹ and ›, and returns it as given and as cleaned.
func marked(text string) (given, cleaned string) {
	given = strings.NewReplacer("‹", "", "›", "").Replace(text)
	for {
		before, rest, found := strings.Cut(text, "‹")
		cleaned += before
		if !found {
			return given, cleaned
		}
		_, text, _ = strings.Cut(rest, "›")
		cleaned += redact.Mark
	}
}

func check(t *testing.T, cases ...string) {
	t.Helper()
	var r redact.Redactor
	for _, text := range cases {
		given, want := marked(text)
		if got := r.Clean(given); got != want {
			t.Errorf("Clean(%q)\n got %q\nwant %q", given, got, want)
		}
		if again := r.Clean(want); again != want {
			t.Errorf("Clean(%q) = %q, want it unchanged", want, again)
		}
	}
}

func TestAssignments(t *testing.T) {
	check(t,
		"password=‹swordfish›",
		"export DB_PASSWORD=‹swordfish› && make",
		"PGPASSWORD=‹hunter2› psql -h db",
		"MYSQL_PWD='‹two words›' mysql",
		"DB_PASS=‹p@ss&w0rd!›",
		"db:\n  password: ‹swordfish›\n  port: 5432",
		"password: ‹swordfish› # the old one",
		"password: ‹123456›",
		"user: bob, password: ‹hunter2›, then log in",
		"**Password:** ‹hunter2›",
		"password: |\n  ‹line one\n  line two›\nport: 1",
		`{"password": "‹x›", "user": "bob"}`,
		`{"password":"‹a \" b›"}`,
		`{\"client_secret\": \"‹plain›\", \"n\": 1}`,
		`password = "‹correct horse battery staple›"`,
		`password: str = "‹swordfish›"`,
		`apiKey := "‹abcdefgh›"`,
		`'password' => '‹swordfish›',`,
		`os.environ["API_KEY"] = "‹abcdefgh›"`,
		`password="‹cutoff›`,
		"API key: ‹abc123def456›",
		"token=‹abc123def456›",
		"token=‹"+strings.Repeat("a1", 20_000)+"› b",
		`token: "‹`+strings.Repeat("a1", 20_000)+`›" b`,
		"GITHUB_TOKEN=‹plainletters›",
		"SECRET_KEY_BASE=‹9f3b1c7e5a2d8f604b1e›",
		"aws_secret_access_key = ‹k3J/x9Qm2Lp+Zr7Tn4Vb8Wc1Yd5Ef6Gh0Ij›",
		"//registry.example.com/:_authToken=‹abc123def456›",
		"Server=db;User Id=sa;Password=‹swordfish›;Encrypt=true",
		"https://example.com/cb?access_token=‹abcdefgh›&state=1",
		"- name: DB_PASSWORD\n  value: ‹swordfish›\n- name: PORT\n  value: 8080",
		`<add key="ApiKey" value="‹abcdefgh›" />`,
		`os.Setenv("API_KEY", "‹abcdefgh›")`,
		"PASSWORD=‹x(9[a› A_TOKEN=‹my.pass.word› B_SECRET=‹/x9!abc›",
		"password: ‹x(9ka!›",
		"db:\n  password: ‹correct horse battery› # old",
		"machine example.com login bob password ‹swordfish›",
		`dsn := "bob:‹swordfish›@tcp(db:3306)/shop"`,
		"<password>‹swordfish›</password>",
		`password=b"‹swordfish›"`, `password="‹cutoff› and so on`, "connect(password=‹123456›)",
		"password: |2\n  ‹swordfish›\nport: 1",
		"set DB_PASSWORD=‹swordfish›, then run it", "secret: ‹abcdefgh›.",
		`API key = "‹abcdefgh›"`, "**API key:** ‹abcdefgh›",
		"passwd=‹swordfish›", "MAPS_APIKEY=‹abcdefgh›", "API_KEY_V2=‹9f3b1c7e5a2d8f604b1e›",
		"sig=‹abcd1234efgh5678›", `token = "‹qwrtzpsdfghjklxcvbnmqwrt›"`,
		"token=‹"+strings.Repeat("a1b.", 100)+"c› d",
	)
}

func TestFlags(t *testing.T) {
	check(t,
		"tool --password ‹swordfish› --verbose",
		"tool --api-key=‹abcdefgh› run",
		`tool --client-secret "‹two words›"`,
		"mysql -u root -p‹swordfish› shop",
		`["--password", "‹swordfish›", "--token", "--verbose"]`,
		"sshpass -p ‹swordfish› ssh host",
		"docker login -u bob -p ‹swordfish›",
		"redis-cli -a ‹swordfish› ping",
		"curl -s \\\n  -u bob:‹swordfish› https://example.com",
		`run("mysql -u root -p‹swordfish›")`, "try redis-cli -a ‹swordfish›, then ping",
		"tool --password --verbose", "redis-cli -a [password] ping", "run redis-cli -a with care", `It has --password, "quiet mode" and more`,
	)
}

func TestSpeech(t *testing.T) {
	check(t,
		"the password is ‹hunter2›.",
		"The password for the admin user is now ‹Tr0ub4dor&3›, use it",
		`my password is "‹open sesame›"`,
		"log in with password ‹hunter2› please",
		"set the password to `‹hunter2›`",
		"my API key is ‹9f3b1c7e5a2d›",
		"数据库密码是‹swordfish›，密码：‹123456›。密码用 bcrypt 加密",
		"Secret is ‹hunter2x9›",
		"use token ‹9f3b1c7e5a2d8f604b1e›",
		"CREATE USER bob WITH PASSWORD '‹hunter2›';",
		"the `password` is ‹purple›.", "the password is 👉 ‹hunter2›", "the password is ‹4821›.",
		"the password to the database is ‹purple›", "the password to unlock it is ‹hunter2›",
		"这是我的密码。\n‹hunter2x›", "for auth we use ‹9f3b1c7e5a2d8f604b1e›",
		"seed phrase: ‹ripple lunar cactus velvet orbit maple tunnel ginger walnut harbor pencil oyster›",
	)
}

func TestTalkOfSecretsSurvives(t *testing.T) {
	check(t,
		"If the password for staging fails, the hint is purple.", "The password field is purple.", "The password is checked by verify2.",
		"Change the password on server2", "The minimum for the password is 12.", "Install 1Password on laptop42",
		"the password is $dbPassword2", "the password is ~/.ssh/Key2", "the password is hash2()",
		"the pin is GPIO17", "the token is purple.", "The last pass is 1200.", "the key is 123e4567-e89b-12d3-a456-426614174000",
		"Fix the password form.\nThen deploy to cluster42 today", "call password(user) on cluster42", "if (password) { return cluster42 }",
		"the phrase is meant for people who never read past their first line when they open mail",
		"Save it as release/v2rc1x", "see auth.example.com/realm2x", "login: api/v2beta/session",
	)
}

func TestTables(t *testing.T) {
	check(t,
		"| Password | ‹hunter2› |", "| User | bob |\n| Password | ‹hunter2› |\n| Host | server2 |",
		"| Host | Port | User | Password |\n|---|---|---|---|\n| db |\n| web | 22 | bob | ‹hunter2› |",
		"| Reset password form | step2b |",
	)
}

func TestCommands(t *testing.T) {
	check(t,
		"mysql -u root -p‹SuperSecret123› shop", "mysqldump -uroot -p'‹two words›' shop > dump.sql",
		"gh secret set DEPLOY --body ‹swordfish›", `gh secret set DEPLOY -b"‹swordfish›" --repo a/b`,
		"echo ‹swordfish› | docker login -u bob --password-stdin", `printf '%s' "‹swordfish›" | sudo -S apt update`,
		"echo 'bob:‹swordfish›' | sudo chpasswd", "gh auth login --with-token <<< ‹swordfish›", "sudo -kS ls <<EOF\n‹swordfish›\nEOF",
		"echo -n ‹swordfish› | npx wrangler secret put STRIPE", "echo -n bob:‹swordfish› | base64", "echo ‹hunter2x› > ~/.vault-token",
		"kubectl create secret generic db --from-literal=url=‹swordfish›", "fly secrets set DB=‹swordfish› B=‹marlin›",
		"az keyvault secret set --name db --value ‹swordfish›", "dotnet user-secrets set Db:Main ‹swordfish›",
		"aws configure set aws_secret_access_key ‹swordfish›", "setx API_TOKEN ‹swordfish›", "htpasswd -bc users bob ‹swordfish›",
		"sshpass -p ‹swordfish› ssh -p 2222 host", "smbclient -U bob%‹swordfish› //host/share", "sqlplus bob/‹swordfish›@orcl",
		`ConvertTo-SecureString "‹swordfish›" -AsPlainText -Force`, "ssh-keygen -t ed25519 -N '‹open sesame›'",
		"echo $PASSWORD | docker login --password-stdin", "echo done | tee log", "echo y | sudo apt install x", "gh secret set DEPLOY < key.txt",
		"gh secret set DEPLOY --repo acme/shop", "Run gh secret set for each of them", "set the token lifetime", "ssh-keygen -N '' -f key",
		"echo ‹swordfish› | gpg --passphrase-fd 0 -d a.gpg", "echo ‹swordfish› | pass insert -e db", `printf '%s\n%s\n' ‹swordfish› ‹swordfish› | passwd bob`,
		"AUTH ‹hunter2x›", "vault login ‹hunter2x›", "wandb login ‹"+strings.Repeat("9f3b1c7e5a", 4)+"›",
		"htpasswd users alice", "kubectl get secrets -l app=storefront", "vault login method=ldap2", "echo | sudo -S ls", "echo x | grep secret",
	)
}

func TestSQLAndCode(t *testing.T) {
	check(t,
		"CREATE USER 'bob'@'%' IDENTIFIED BY '‹swordfish›';", "alter user bob identified with mysql_native_password by '‹swordfish›'",
		"CREATE USER bob IDENTIFIED BY ‹swordfish›;", "ALTER ROLE bob PASSWORD '‹swordfish›'", "SET PASSWORD FOR bob = '‹swordfish›';",
		"INSERT INTO users (name, password) VALUES ('a, b', '‹swordfish›');", `smtp.login("bob", "‹hunter2x›")`, `user.setPassword("‹swordfish›")`,
		`page.fill("#password", "‹hunter2x›")`, "Each row is identified by 'name'.",
		"SET PASSWORD FOR bob = '‹pw1›';", "INSERT INTO users (name, password) VALUES ('bob', md5('‹swordfish›'));",
		"Each row is identified by position.", "values (1, 2) are kept", `index.setKey("created")`, `res.setCookie("theme", "dark")`,
	)
}

func TestHandingOver(t *testing.T) {
	check(t,
		"login bob, pass ‹swordfish›", "my API key:\n‹9f3b1c7e5a2d8f604b1e›\nthanks", "Here is the password:\n\n```\n‹hunter2x›\n```",
		"my API key is `‹"+strings.Repeat("a1", 300)+"›`, see", "my token:\n‹"+strings.Repeat("a1", 300)+"›",
		"the password is ‹swordfish›.", "the password to the staging box is ‹hunter2›", "use ‹hunter2x› as the password", "creds: bob / ‹hunter2x›",
		"log in as bob@example.com with ‹Hunter2!›", "| User | Password |\n|---|---|\n| bob | ‹hunter2x› |", "my PIN is ‹4821›.",
		"Das Datenbankpasswort lautet ‹hunter2›.", "la contraseña es ‹hunter2›", "le mot de passe : « ‹sésame ouvre› »", "пароль от базы ‹hunter2›",
		"パスワードは‹hunter2›です", "비밀번호는 ‹hunter2›입니다", "a senha: ‹peixe-espada›", "мой ключ:\n‹9f3b1c7e5a2d8f604b1e›",
		"cargo login ‹9f3b1c7e5a2d8f604b1e7›", "the secret they gave me is ‹9f3b1c7e5a2d8f604b1e›", "API key below\n‹9f3b1c7e5a2d8f604b1e›",
		"usuario bob y clave ‹hunter2›", "SET password = crypt('‹swordfish›', salt)", "WITH PASSWORD = N'‹swordfish›'", "ACL SETUSER bob on >‹swordfish› ~*",
		"I reset the password, it's now ‹hunter2›", "This is my API token.\n‹9f3b1c7e5a2d8f604b1e›", "use ‹9f3b1c7e5a2d8f604b1e› as the API key",
		"export A=$PWD B2=/Users/x1", "E_BAD_PASSWORD Handle = 0x8031006C",
		"The password is hashed.", "Das Passwort ist falsch.", "All tests pass on python3.12", "the password field in user2.go", "password:\n  type: string",
		"the user can pass options.", "パスワードは必須です",
	)
}

func TestURLsAndHeaders(t *testing.T) {
	check(t,
		"postgres://bob:‹swordfish›@db:5432/shop",
		"redis://:‹p@ss›@cache",
		"amqp://bob:‹a/b+c›@queue/host",
		"https://‹9f3b1c7e5a2d8f604b1e›@example.com/repo.git",
		"https://hooks.slack.com/services/‹T000/B000/"+strings.Repeat("x", 24)+"›",
		"Authorization: Bearer ‹abcdefgh›",
		`curl -H "authorization: Basic ‹Ym9iOnB3›" example.com`,
		`{"Authorization": "Bearer ‹abcdefgh›"}`,
		`Authorization: Digest ‹username="bob", response="abc"›`,
		"Proxy-Authorization: ‹abc123def456›",
		"X-Api-Key: ‹abcdefgh›",
		"Cookie: ‹sid=abc123def456; theme=dark›\nHost: example.com",
		"send Bearer ‹abc123def456›.",
		"curl -H 'Cookie: ‹sid=abc123def456; theme=dark›' example.com",
		"https://‹9f3b1c7e5a2d8f604b1e:x-oauth-basic›@example.com/repo.git",
	)
}

func TestPrivateSpans(t *testing.T) {
	check(t,
		"a ‹<private>b\nc</private>› d ‹<PRIVATE>e</Private>› f",
		"a ‹<private>b <private>c</private> d</private>› e",
		"a ‹<private>never\nclosed›",
		"wrap it in `<private>` tags",
	)
}

func TestOrdinaryTextSurvives(t *testing.T) {
	check(t,
		"commit 403eb1a9f3b1c7e5a2d8f604b1e77c0de5a2d8f6 and 123e4567-e89b-12d3-a456-426614174000",
		"session_id: 123e4567-e89b-12d3-a456-426614174000",
		"/home/bob/src/task-runner-configuration-files/sk-folding-cube-animation.css",
		"token = parse(x)", "token := lexer.Next()", "max_tokens: 4096", "max_tokens=4096", `"input_tokens": 123456`,
		"token = next_token", `token = "if"`, "if password == other {", "password = request.form['password']",
		"password: string;", "password: str", "Password: cfg.Password,", "connect(user=user, password=password)",
		"password=$DB_PASSWORD", `password: "${DB_PASSWORD}"`, "token: ${{ secrets.GITHUB_TOKEN }}", "password=<your password>",
		"password: null", `password = ""`, "password=****", `fmt.Printf("password: %s", p)`, `print("password: " + p + ".")`,
		`"password": "Enter your password"`, "PWD=/home/bob/src", "password_file: /run/secrets/db", "private_key: ./keys/id.pem",
		"--- PASS: TestLogin2 (0.00s)", "primary_key=True", "key: value", "cache_key: 9f3b1c7e5a2d8f604b1e", "id-token: write",
		"Reset the password: it has expired.", "The password is wrong, and the token is base64-encoded.",
		"The password is sha256-hashed. The key is to keep it simple.", "Never log the API key or the password.",
		"    password: the one to log in with", `TOKEN=os.getenv("TOKEN")`, "TOKEN=$(cat file)", "PASSWORD=<your password>", "test_password: AssertionError",
		`["API_KEY", "DATABASE_URL"]`, `["password", "username"]`, "password = getpass(\n",
		"the --password flag is gone", "docker login --password-stdin", "mkdir -p build2", "mysql -u root -p shop",
		"docker run -u 1000:1000 -p 8080:80 app", "ssh://git@example.com:22/repo.git", "http://localhost:3000/@scope/name",
		"postgres://bob:${PASSWORD}@db/shop", "Authorization: Bearer $TOKEN", "Authorization: Bearer <token>",
		"Authorization: users must log in", "the Bearer authentication scheme", "Token::Ident(name)", "src/auth/token.go:12:5: undefined",
		"A file that starts with -----BEGIN RSA PRIVATE KEY----- is a key.", "密码不能为空 🙂",
		"Token::Utf8Str", `token = "v2"`, "password=args.password", "password=0", `pass = "second"`, "secret: rotate monthly",
		`{"Authorization": "Bearer ${TOKEN}"}`, "password={password}", "open http://localhost:3000 as bob@example.com",
	)
}
