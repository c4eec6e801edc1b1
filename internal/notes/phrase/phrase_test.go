package phrase_test

import (
	"testing"

	"ckpt/internal/notes/phrase"
)

func TestFormsOfOneLabelAreEqual(t *testing.T) {
	for _, forms := range [][]string{
		{"What's next", "🚀 3. WHAT’S  NEXT?", "**what's_next**"},
		{"Concluído", "concluidas", "CONCLUÍDOS"},
		{"Завершено", "завершённые", "Завершена"},
	} {
		for _, form := range forms[1:] {
			if got, want := phrase.Of(form), phrase.Of(forms[0]); got != want {
				t.Errorf("%q is %q, want %q", form, got, want)
			}
		}
	}
	if phrase.Of("Решено") == phrase.Of("Решения") {
		t.Error("a participle and its noun have one form")
	}
}

func TestLengthCountsWordsInScriptsWithoutSpaces(t *testing.T) {
	for text, want := range map[string]int{"": 0, "next steps": 2, "следующие шаги": 2, "完成": 1, "关键决策 api": 3} {
		if got := phrase.Length(text); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func TestTableFindsWholeWordsAndTheFirstEntry(t *testing.T) {
	table := phrase.Table[string]{Entries: []phrase.Entry[string]{
		{Meaning: "open", Latin: "not done, =plan", Other: "未完了"}, {Meaning: "closed", Latin: "done", Other: "完了, готово"},
	}}
	for label, want := range map[string]string{
		"Done": "closed", "Work not done yet": "open", "Undone": "", "Plan": "open", "Test plan": "", "未完了のタスク": "open",
		"完了したこと": "closed", "Уже готовы": "closed", "": "",
	} {
		if m, _ := table.In(phrase.Of(label)); m.Meaning != want {
			t.Errorf("%q means %q, want %q", label, m.Meaning, want)
		}
	}
	if _, found := table.Starts("all done"); found || table.Has("done today") || table.Strip("all done and done") != "all and" {
		t.Error("a phrase counted in the wrong place")
	}
}

func TestSaysNone(t *testing.T) {
	for text, want := range map[string]bool{
		"*None at this time.*": true, "N/A": true, "—": true, "Ninguno por ahora": true, "Nada": true, "Пока нет": true, "特になし": true,
		"None of the tests pass": false, "No staging key": false, "429": false, "Known": false,
	} {
		if got := phrase.SaysNone(text); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
