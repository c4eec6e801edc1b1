package search

import (
	"slices"
	"strings"

	"ckpt/internal/store/search/terms"
)

// intent is the kinds of text that a query asks for by name.
type intent struct{ command, failure, file, user bool }

// asking are the stems of words that frame a question and are seldom in its answer.
const asking = " again agre ask came choos chose command decid decis end exact feedback get give got happen hit made make mean meant name pick ran reason said say tell told use want went "

// readIntent also lowers the share of the terms that only frame the question.
func readIntent(query string, of []terms.Term) intent {
	query = " " + strings.ToLower(query) + " "
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(query, part) })
	}
	for i := range of {
		if strings.Contains(asking, " "+of[i].Forms[0]+" ") {
			of[i].Share *= P.asking
		}
	}
	return intent{
		command: has("command", " run ", " ran ", "how did we", "how do i", "comando", "befehl", "команд", "コマンド", "命令", "指令", "명령"),
		failure: has("erro", "fail", "exception", "complain", "assert", "panic", "crash", "warning", "erreur", "fehler", "ошибк", "エラー", "错误", "錯誤", "报错", "에러", "오류"),
		file:    has(" file", " path", "which script", " where ", "arquivo", "archivo", "fichier", "datei", "файл", "ファイル", "文件", "檔案", "파일"),
		user:    has("did i ", " i say", " i said", " i ask", " i want", " i told", " my ", " eu ", " я ", "私", "我", "내가"),
	}
}

// favour returns how much more likely the query makes a passage of this kind.
func (in intent) favour(r *reading) float64 {
	switch {
	case in.command && r.Kind == Command && !r.continues:
		return P.wantCommand
	case in.failure && r.Kind == Output:
		return P.wantOutput
	case in.file && r.Kind == Edit:
		return P.wantFile
	case in.user && r.Kind.Speaker() == "user" && !r.continues:
		return P.wantUser
	}
	return 1
}
