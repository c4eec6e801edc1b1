package outline

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
)

// vocabulary is in order, so that "Resolved blockers" is done and "To be fixed" is next. An entry with
// no section keeps its phrases from being taken for a later entry's.
var vocabulary = phrase.Table[label]{Entries: []phrase.Entry[label]{
	{
		Meaning: label{role: guide},
		Latin:   "troubleshooting, common issues, common problems, problemas comunes, problemas comuns, solucion de problemas",
		Other:   "частые проблемы, 常见问题, よくある問題, トラブルシューティング",
	},
	{
		Latin: "definition of done, done when, done criteria, github issues, problem statement, =handoff, session handoff, " +
			"handoff document, overview, =status, =notes, current status, current state, legend, non blocking",
	},
	{
		Meaning: label{section: checkpoint.Files}, Latin: "files, =file changes, archivos, ficheros, arquivos, fichiers, dateien",
		Other: "файлы, 文件, ファイル, 파일",
	},
	{
		Meaning: label{section: checkpoint.Decisions, field: FieldDeadEnds, lead: "Rejected: "},
		Latin: "rejected, dead end, dead ends, failed approaches, failed attempts, ruled out, didn't work, did not work, what failed, " +
			"descartado, no funciono, intentos fallido, nao funcionou, verworfen",
		Other: "не сработало, тупики, отвергнуто, 已否决, 放弃, 无效方案, 失败的尝试, 却下, うまくいかなかった, 失敗した, 실패한",
	},
	{
		Meaning: label{section: checkpoint.Decisions, field: FieldDeadEnds, lead: "Tried: "}, Latin: "attempted, tried, intentado",
		Other: "пробовали, 已尝试, 試したこと, 시도한",
	},
	{
		Meaning: label{section: checkpoint.Decisions, lead: "Out of scope: "},
		Latin:   "out of scope, non goals, non goal, not doing, fuera de alcance, fora do escopo", Other: "対象外, 非目标",
	},
	{
		Meaning: label{section: checkpoint.Decisions, field: FieldRules, lead: "Avoid: "},
		Latin:   "=avoid, to avoid, =do not, =don't, not to do, =evitar, no hacer", Other: "не делать, 禁止事項, 禁止事项",
	},
	{
		Meaning: label{section: checkpoint.Failing, role: blocker},
		Latin: "not working, doesn't work, does not work, unresolved, open issues, open bugs, open problems, no funciona, nao funciona, " +
			"problemas abiertos, offene probleme",
		Other: "не работает, нерешённые, открытые проблемы, 未解決",
	},
	{
		Meaning: label{section: checkpoint.Next, role: handoffTitle},
		Latin:   "what's next, whats next, what next, what is next, que sigue", Other: "что дальше",
	},
	{
		Meaning: label{section: checkpoint.Next},
		Latin: "not done, not yet, not started, to be, incomplete, unfinished, question, questions, pending queries, open decisions, " +
			"pending decisions, decisions needed, preguntas, decisiones pendientes, perguntas, fragen",
		Other: "вопросы, незавершённое, 未完成, 未解决, 疑问, 待确认, 待完成, 未完了, 未実装, 未着手, 未対応, 質問, 미완료",
	},
	{Meaning: label{section: checkpoint.Decisions, field: FieldPinned}, Latin: "pinned, pins"},
	{
		Meaning: label{section: checkpoint.Decisions, field: FieldCritical},
		Latin: "critical context, key context, important context, important notes, to preserve, =critical, =important, =remember, " +
			"contexto critico, contexto importante, notas importantes, =importante, =wichtig",
		Other: "=важно, важный контекст, 关键上下文, =重要, 重要事项, 重要提醒, 重要な, 注意事项, 注意事項, 注意点, 주의사항",
	},
	{
		Meaning: label{section: checkpoint.Decisions, field: FieldRules},
		Latin:   "=rule, rules, constraint, constraints, reglas, restricciones, regras, restricoes, regles, contraintes, regeln",
		Other:   "правила, ограничения, 规则, 約束, 约束, ルール, 制約, 규칙, 제약",
	},
	{
		Meaning: label{section: checkpoint.Decisions},
		Latin:   "decision, decisions, decided, conclusion, decisiones, decisao, decisoes, entscheidung, entscheidungen",
		Other:   "решения, решили, 决定, 決定, 决策, 结论, 判断, 方針, 결정",
	},
	{
		Meaning: label{section: checkpoint.Done},
		Latin: "done, completed, finished, resolved, fixed, solved, accomplished, accomplishments, implemented, shipped, progress summary, " +
			"=progress, =summary, =changes, changes made, recent changes, progress so far, current progress, what changed, we did, i did, " +
			"was built, what's built, what works, what's working, what worked, hecho, hechos, se hizo, hicimos, completado, realizado, terminado, " +
			"resuelto, resueltos, =progreso, logros, feito, concluido, resolvido, fait, termine, realise, erledigt, abgeschlossen",
		Other: "сделано, выполнено, готово, завершено, исправлено, решено, реализовано, =прогресс, 完成, 已解决, 已修复, 进展, 已做, 做了什么, 完了, " +
			"やったこと, 実施した, 実施内容, 解決済, 実装済, 対応済, 완료",
	},
	{
		Meaning: label{section: checkpoint.Failing, role: blocker},
		Latin: "blocker, blockers, blocked, blocking, failing, failing tests, failures, stuck, broken, bloqueo, bloqueos, bloqueado, " +
			"bloqueantes, bloqueios, blocages, blockiert",
		Other: "блокеры, заблокировано, 阻塞, 障碍, 失败, 失敗, ブロッカー, 블로커",
	},
	{
		Meaning: label{section: checkpoint.Failing, role: knownProblem},
		Latin: "known issue, known issues, known bugs, known problems, problemas conocido, errores conocido, bugs conocido, " +
			"problemas conhecido, problemes connus, bekannte probleme",
		Other: "известные проблемы, известные баги, 已知问题, 既知の, 알려진",
	},
	{
		Meaning: label{section: checkpoint.Next},
		Latin: "next, todo, todos, to do, fixme, remaining, remains, pending, in progress, action items, follow up, follow ups, =plan, " +
			"current work, active work, =steps, what's left, what is left, open items, open work, open tasks, outstanding, backlog, deferred, " +
			"=roadmap, future work, future features, future improvements, future enhancements, known gap, known gaps, " +
			"proximo paso, proximos pasos, siguiente paso, siguientes pasos, =siguiente, pendiente, pendientes, por hacer, falta, " +
			"en progreso, en curso, proximo passo, proximos passos, pendente, pendentes, pendencias, a fazer, em andamento, " +
			"prochaine etape, prochaines etapes, a faire, en cours, nachste schritte, nachster schritt, offene punkte, in arbeit",
		Other: "следующие шаги, следующий шаг, дальше, далее, осталось, =план, в работе, в процессе, нужно сделать, 下一步, 待办, 待辦, 后续, " +
			"接下来, 进行中, 计划, 剩余, 次の, 次に, 次回, 今後, 残タスク, 残作業, 残課題, 残り, やること, 進行中, 作業中, 다음, 남은, 할 일, 진행 중",
	},
	{
		Meaning: label{section: checkpoint.Failing, role: problem},
		Latin:   "=bug, bugs, =issue, issues, =problem, problems, =errors, =problema, problemas, =errores, =erros, =probleme, problemes",
		Other:   "проблемы, баги, =ошибки, 问题, 問題, 課題, 不具合, 문제, 이슈",
	},
	{
		Meaning: label{section: checkpoint.Goal},
		Latin: "goal, goals, objective, objectives, =task, current task, original task, original request, objetivo, objetivos, " +
			"tarea actual, tarea original, objectif, objectifs, ziel, ziele",
		Other: "цель, цели, =задача, текущая задача, исходная задача, 目标, 目標, 当前任务, 目的, ゴール, 목표",
	},
	{
		Meaning: label{section: checkpoint.Decisions, role: background},
		Latin: "=context, =insight, insights, =finding, findings, =learned, learnings, lessons, patterns, =gotcha, gotchas, pitfalls, " +
			"caveats, =contexto, aprendizajes, lecciones, =contexte, =kontext",
		Other: "=контекст, грабли, подводные камни, 发现, 踩坑, 知見, 学び",
	},
}}

// fillers add nothing to a label, as in "Key decisions made".
var fillers = phrase.Table[struct{}]{Entries: []phrase.Entry[struct{}]{{
	Latin: "key, final, main, design, step, steps, action, actions, up, made, modified, changed, created, new, open, known, work, " +
		"what, what's, was, is, has been, in, this session, tasks, items",
	Other: "что, 已, 的, こと, した, ステップ, 事項",
}}}

// explanation is what a line with such a prefix says about the statement before it.
type explanation uint8

const (
	// detail is a reason, an option or a result.
	detail explanation = iota + 1
	// solution solves a problem, or says how to.
	solution
)

var explanations = phrase.Table[explanation]{Entries: []phrase.Entry[explanation]{
	{
		Meaning: detail,
		Latin: "reason, reasons, reasoning, why, because, rationale, alternative, alternatives, alternatives considered, trade off, " +
			"trade offs, tradeoff, impact, cause, root cause, symptom, symptoms, result, workaround, proposed fix, proposed solution, " +
			"possible fix, suggested fix, razon, motivo, causa, causa raiz, raison, grund, ursache",
		Other: "причина, почему, 原因, 理由, 根因, 이유, 원인",
	},
	{
		Meaning: solution,
		Latin:   "solution, fix, the fix, resolution, fix applied, solution applied, fixed by, solved by, solucion, solucao, correcao, losung",
		Other:   "решение, исправление, 解决, 解决方案, 解决方法, 修复, 解決, 解決策, 解決方法, 対応, 対処, 修正, 해결",
	},
}}

// metadata are the prefixes of lines about the file itself.
var metadata = phrase.Table[struct{}]{Entries: []phrase.Entry[struct{}]{{
	Latin: "date, time, timestamp, created, updated, last updated, generated, saved, session, session id, tokens, token count, agent, " +
		"route, author, fecha, ultima actualizacion, data, datum",
	Other: "дата, обновлено, 日期, 时间, 日付, 最終更新, 作成日, 날짜",
}}}
