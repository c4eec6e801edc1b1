package search

import (
	"slices"
	"strings"
)

// intent is the sort of answer that a query asks for, as far as its wording shows.
type intent struct{ command, failure, file, user, reason, number bool }

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

//nolint:misspell // The words are of several languages.
func readIntent(query string) intent {
	query = " " + strings.ToLower(strings.TrimRight(query, "?")) + " "
	return intent{
		command: hasAny(query, "command", " run ", " ran ", "comando", "befehl", "команд", "コマンド", "命令", "指令", "명령") ||
			hasAny(query, "how did we", "how did you", "how do i", "how do we", "how to ") && !hasAny(query, " fix", " decide", " choose", " end up", " solve", " handle", " implement"),
		failure: hasAny(query, "erro", "fail", "except", "exceç", "complain", "assert", "panic", "crash", "warning", "reject", "abort", " throw", "went wrong", " say when", " said when", " refuse",
			"erreur", "fehler", "ошибк", "エラー", "错误", "錯誤", "报错", "失敗", "失败", "에러", "오류", "실패"),
		file:   hasAny(query, " file", " path", " script", " where ", " location", "arquivo", "archivo", "fichier", "datei", "файл", "ファイル", "どこ", "文件", "檔案", "파일", "어디"),
		user:   hasAny(query, "did i ", " my view", " my opinion", " i say", " i said", " i ask", " i want", " i told", " i tell", " eu ", " я ", "私", "言った", "我對", "我对", "我說", "我说", "要求", "내가", "요청"),
		reason: hasAny(query, " why ", " cause", " reason", " wrong ", "por que", "por qué", "pourquoi", "warum", "почему", "なぜ", "理由", "原因", "為什麼", "为什么", "왜", "이유"),
		number: hasAny(query, "how many", "how much", "how long", "how big", "how large", "how fast", "how often", " count ", " size ", " number ", "多少", "どれくらい", "몇", "quant", "сколько"),
	}
}
