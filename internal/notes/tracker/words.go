package tracker

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
)

// statusWord is a status. A vague word, such as "open" or "review", means it only where a status is expected.
type statusWord struct {
	status checkpoint.TaskStatus
	vague  bool
}

var statusWords = phrase.Table[statusWord]{Entries: []phrase.Entry[statusWord]{
	{
		Meaning: statusWord{status: checkpoint.Pending},
		Latin: "pending, todo, todos, to do, not started, not yet started, not done, not complete, not completed, not implemented, " +
			"incomplete, planned, backlog, queued, upcoming, remaining, up next, next up, next steps, =next, outstanding, deferred, " +
			"ready to start, not tested, " +
			"pendiente, pendientes, por hacer, no iniciado, sin iniciar, sin empezar, planificado, proximos pasos, pendente, pendentes, " +
			"a fazer, nao iniciado, a faire, non commence, offen, offene, ausstehend, geplant, nicht begonnen",
		Other: "не начато, не выполнено, не сделано, не готово, запланировано, ожидает, в планах, в очереди, к выполнению, осталось, бэклог, " +
			"следующие шаги, 待办, 待辦, 未开始, 未開始, 未完成, 待处理, 待开始, 待开发, 待完成, 计划中, 未着手, 未完了, 未対応, 未実装, 予定, " +
			"대기, 대기 중, 예정, 예정된, 미완료, 할 일",
	},
	{
		Meaning: statusWord{status: checkpoint.InProgress},
		Latin: "in progress, inprogress, wip, doing, ongoing, underway, in review, under review, in development, partially, " +
			"partially done, partially complete, partially completed, en progreso, en curso, en proceso, en desarrollo, en revision, " +
			"em andamento, em progresso, en cours, in arbeit, in bearbeitung",
		Other: "в работе, в процессе, выполняется, на проверке, на ревью, частично, 进行中, 進行中, 开发中, 处理中, 部分完成, 作業中, 対応中, 実装中, " +
			"レビュー中, 진행 중, 진행중, 진행 중인",
	},
	{
		Meaning: statusWord{status: checkpoint.Completed},
		Latin: "done, complete, completed, finished, resolved, fixed, implemented, merged, shipped, delivered, hecho, hecha, hechos, hechas, " +
			"completado, completo, completa, terminado, finalizado, resuelto, concluido, feito, feita, feitos, fait, faites, termine, " +
			"terminee, termines, terminees, erledigt, erledigte, fertig, abgeschlossen",
		Other: "готово, выполнено, сделано, завершено, закрыто, решено, исправлено, реализовано, 完成, 已完成, 已修复, 已解决, 完了, 完了した, 完了済み, " +
			"済, 済み, 対応済み, 実装済み, 완료, 완료됨, 완료된",
	},
	{
		Meaning: statusWord{status: checkpoint.Failed},
		Latin:   "failed, failing, broken, fallido, fallo, falhou, echec, echoue, fehlgeschlagen",
		Other:   "провалено, не удалось, 失败, 失敗, 실패",
	},
	{
		Meaning: statusWord{status: checkpoint.Blocked},
		Latin: "blocked, waiting, on hold, paused, stuck, bloqueado, en espera, en pausa, pausado, aguardando, bloque, bloquee, " +
			"bloquees, en attente, blockiert",
		Other: "заблокировано, на паузе, приостановлено, 阻塞, 已阻塞, 受阻, 暂停, ブロック, ブロック中, 保留, 保留中, 보류, 차단됨",
	},
	{
		Meaning: statusWord{status: checkpoint.Cancelled},
		Latin: "cancelled, canceled, skipped, dropped, abandoned, won't do, won't fix, wontfix, obsolete, superseded, cancelado, " +
			"descartado, annule, annulee, abgebrochen, verworfen",
		Other: "отменено, пропущено, 取消, 已取消, 中止, キャンセル, 취소, 취소됨",
	},
	{Meaning: statusWord{checkpoint.Pending, true}, Latin: "open, ready, new, future, later, abierto, aberto", Other: "новая, открыта"},
	{Meaning: statusWord{checkpoint.InProgress, true}, Latin: "started, active, running, working, review, testing, partial, parcial"},
	{Meaning: statusWord{checkpoint.Completed, true}, Latin: "closed, passed, pass, verified, deployed, listo, lista, cerrado, pronto"},
	{Meaning: statusWord{checkpoint.Failed, true}, Latin: "fail, error, erro, fehler", Other: "ошибка, エラー"},
}}

// taskWords stand beside a status in the heading of a group of tasks, as in "Recently completed work".
var taskWords = phrase.Table[struct{}]{Entries: []phrase.Entry[struct{}]{{
	Latin: "task, tasks, items, work, tickets, list, queue, recently, currently, current, what's, what is, what was, already, " +
		"today, this week, this sprint, this session, so far, tareas, trabajo, tarefas, taches, aufgaben",
	Other: "задачи, что, 任务, 任務, 事项, 工作, 的, タスク, 作業項目, 項目, こと, の, 작업, 항목",
}}}

// columnNames serve for the header of a table, and for a line such as "Status: done" under a task.
var columnNames = phrase.Table[Column]{Entries: []phrase.Entry[Column]{
	{
		Meaning: ID, Latin: "id, no, nr, num, number, task id, task no, key, ref, ticket, code, codigo, numero",
		Other: "код, номер, 编号, 編號, 序号, 番号, 번호",
	},
	{
		Meaning: Title,
		Latin: "title, task, tasks, name, task name, task title, item, work item, step, subtask, action, feature, activity, story, " +
			"tarea, titulo, nombre, actividad, tarefa, nome, tache, titre, aufgabe, titel",
		Other: "задача, название, шаг, 任务, 任務, 标题, 名称, 任务名称, タスク, タスク名, 項目, 作業, 작업, 제목",
	},
	{
		Meaning: description, Latin: "description, task description, summary, details, descripcion, descricao, beschreibung",
		Other: "описание, 描述, 任务描述, 内容, 説明, 概要, 설명, 내용",
	},
	{
		Meaning: Status, Latin: "status, state, done, current status, task status, estado, estatus, situacao, statut, etat, stand",
		Other: "статус, состояние, 状态, 狀態, 状態, 状況, ステータス, 상태",
	},
	{
		Meaning: Owner, Latin: "owner, assignee, assigned, assigned to, agent, who, responsable, asignado, responsavel, verantwortlich",
		Other: "ответственный, исполнитель, 负责人, 担当, 担当者, 담당, 담당자",
	},
	{Meaning: Output, Latin: "output, result, deliverable, resultado, ergebnis", Other: "результат, 输出, 结果, 成果物, 결과"},
	{
		Meaning: Notes, Latin: "notes, note, comment, comments, remarks, blocked by, blocker, notas, comentarios, observacoes, notizen",
		Other: "примечание, комментарий, заметки, 备注, 備註, 備考, メモ, 비고",
	},
	{Meaning: phase, Latin: "phase, milestone, fase", Other: "фаза, этап, 阶段, フェーズ, 단계"},
	{
		Meaning: other,
		Latin: "priority, estimate, estimated, estimated time, effort, size, complexity, due, due date, deadline, date, started, " +
			"completed, created, updated, last updated, dependencies, depends on, file, files, type, progress, goal, branch, commit, " +
			"acceptance criteria, prioridad, prioridade, fecha",
		Other: "приоритет, срок, дата, оценка, 优先级, 日期, 優先度, 期限, 우선순위",
	},
	{Meaning: legend, Latin: "meaning, symbol, icon, emoji, count, total, significado", Other: "значение, количество, 含义, 数量, 意味"},
}}

// topic is what a heading is about, if that is not a task.
type topic uint8

const (
	// aboutPhase is a phase of the work.
	aboutPhase topic = iota + 1
	// aboutProject tells of the tasks as a whole. Under it, only check boxes and plain task tables count.
	aboutProject
	// aboutFile explains how to write the file, so its tasks are examples.
	aboutFile
)

var topics = phrase.Table[topic]{Entries: []phrase.Entry[topic]{
	{
		Meaning: aboutFile,
		Latin: "legend, =key, status key, status definitions, status values, status indicators, status codes, =template, task template, " +
			"=format, task format, =example, how to use, how to update, leyenda, legenda, legende",
		Other: "легенда, обозначения, 图例, 状态说明, 凡例, 범례",
	},
	{Meaning: aboutPhase, Latin: "phase, milestone, sprint, stage, wave, week, epic, fase, etapa", Other: "фаза, этап, спринт, 阶段, フェーズ, 단계"},
	{
		Meaning: aboutProject,
		Latin: "overview, summary, =status, current status, project status, overall, metrics, statistics, stats, notes, =log, task log, " +
			"progress log, activity log, work log, changelog, change log, history, risks, links, references, resumen, estado general, notas, resumo",
		Other: "сводка, обзор, заметки, 概览, 概述, 总览, 统计, 概要, 요약, 참고",
	},
}}
