package tokens_test

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"ckpt/internal/brief/tokens"
	"ckpt/internal/testbed/expect"
)

const english = "We don't retry a payment once the bank has refused it, because a second attempt could charge the " +
	"customer twice. The importer now reads `orders.csv` in batches of 5,000 rows (see parseOrderBatch), and " +
	"logs each one. Never push to main without a review; it's protected. TODO: rename HTTPServer → apiServer!"

func samples() map[string]func(*rand.Rand) string {
	words := func(text, separator string) func(*rand.Rand) string {
		all := strings.Split(text, separator)
		return func(r *rand.Rand) string {
			start := r.IntN(len(all))
			return strings.Join(all[start:min(len(all), start+3+r.IntN(20))], separator)
		}
	}
	runes := func(first, last rune) func(*rand.Rand) string {
		return func(r *rand.Rand) string {
			text := make([]rune, 4+r.IntN(30))
			for i := range text {
				text[i] = first + r.Int32N(last-first+1)
			}
			return string(text)
		}
	}
	encoded := func(encode func([]byte) string) func(*rand.Rand) string {
		return func(r *rand.Rand) string {
			data := make([]byte, 20)
			for i := range data {
				data[i] = byte(r.Uint32())
			}
			return encode(data)
		}
	}
	return map[string]func(*rand.Rand) string{
		"english":     words(english, " "),
		"paths":       words("srv/www/node_modules/@acme/uiKit/src/__tests__/v2.13/grpcgw/DatePicker.spec.tsx/x86_64/libfoo.so.6", "/"),
		"code":        words("if err := db.QueryRow(`SELECT 1`).Scan(&n); err != nil {\treturn fmt.Errorf(\"x: %w\",   err) } // ---- [[a]]", " "),
		"simplified":  words("不要修改数据库迁移文件，因为它们已经在生产环境执行过了。下一步先补上单元测试，再提交代码。", ""),
		"traditional": words("請勿變更資料庫遷移檔，因為它們已經在正式環境執行過。接下來先補齊單元測試，然後再送出審查。", ""),
		"japanese":    words("本番環境の設定ファイルは変更しないでください。次はテストを追加してからコミットします。", ""),
		"korean":      words("운영 환경의 설정 파일은 절대 수정하지 마세요. 다음으로 테스트를 추가하고 커밋하겠습니다.", " "),
		"russian":     words("Никогда не меняйте файлы миграций, потому что они уже применены на боевом сервере.", " "),
		"german":      words("Ändere niemals die Datenbankmigrationsdateien, weil sie bereits ausgeführt worden sind.", " "),
		"arabic":      words("لا تغير ملفات الترحيل أبدا لأنها طبقت بالفعل على خادم الإنتاج", " "),
		"hindi":       words("माइग्रेशन फ़ाइलों को कभी न बदलें क्योंकि वे पहले ही लागू हो चुकी हैं", " "),
		"thai":        words("ห้ามแก้ไขไฟล์การตั้งค่าของระบบจริงเด็ดขาดเพราะมีการใช้งานแล้ว", ""),
		"hashes":      encoded(hex.EncodeToString),
		"base64":      encoded(base64.StdEncoding.EncodeToString),
		"letters":     runes('a', 'z'),
		"capitals":    runes('A', 'Z'),
		"ascii":       runes(' ', '~'),
		"signs":       runes('!', '/'),
		"rare han":    runes(0x4e00, 0x9fff),
		"hangul":      runes(0xac00, 0xd7a3),
		"ethiopic":    runes(0x1200, 0x1248),
		"emoji":       runes(0x1f600, 0x1f64f),
	}
}

func TestEstimateIsNeverShortAndSeldomLong(t *testing.T) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	for name, line := range samples() {
		r := rand.New(rand.NewPCG(1, 2))
		for _, lines := range []int{1, 1, 1, 2, 2, 3, 5, 8, 20, 40, 120} {
			var text strings.Builder
			for range lines {
				text.WriteString("- " + line(r) + "\n")
			}
			want, _ := codec.Count(text.String())
			got := tokens.Ceiling(tokens.Count(text.String()))
			if got < want || got > want+4+want/50 {
				t.Errorf("%s, %d lines: estimated %d tokens, o200k has %d", name, lines, got, want)
			}
			if lines == 120 {
				t.Logf("%s: %+.1f%%", name, 100*float64(got-want)/float64(want))
			}
		}
	}
}

func TestTextIsCutAsO200kCutsIt(t *testing.T) {
	codec := expect.Must(tokenizer.Get(tokenizer.O200kBase))
	for _, text := range []string{"I don't know, it's what they're for", "I'm at x-y.", "one\n\ntwo \n  three\n\n"} {
		expect.Equal(t, tokens.Count(text), expect.Must(codec.Count(text)))
	}
	expect.Equal(t, tokens.Ceiling(tokens.Count("")), 0)
}

func TestCountsOfLinesAddUp(t *testing.T) {
	a, b := "- "+english+"\n", "## 下一步\n"
	if sum, whole := tokens.Count(a)+tokens.Count(b), tokens.Count(a+b); sum != whole {
		t.Errorf("sum %v, whole %v", sum, whole)
	}
}

func FuzzCount(f *testing.F) {
	for _, seed := range []string{"", " ", "a \xff", "１２３", "1２", "\u0301", " \t\n x", "\u00a0\u00a0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := tokens.Count(text); (got == 0) != (text == "") {
			t.Errorf("%d tokens in %q", got, text)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	b.SetBytes(int64(len(english)))
	for b.Loop() {
		tokens.Count(english)
	}
}
