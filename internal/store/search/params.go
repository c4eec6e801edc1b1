package search

type params struct {
	minList, commonShare, sizeFloor, dfSmooth, idfPower, near1, exchange1, topic1, topicK, backShare, cmdBefore, reads, skipSame, ahead, lengthCost, again, phrase, densest, exchange2, topic2, prompt, longPrompt, summary, command, longCommand, output, edit, checkpoint, asking, wantCommand, wantOutput, wantFile, wantUser, overlap, alike, sameSubject, changedSubject, stanceShare float64
}

var P = params{
	minList: 2000, commonShare: 25, sizeFloor: 100, dfSmooth: 1, idfPower: 1, near1: 0.4, exchange1: 0.3, topic1: 0.5, topicK: 3, backShare: 0.25, cmdBefore: 0, reads: 30, skipSame: 1, ahead: 5,
	lengthCost: 0.05, again: 0.15, phrase: 0.15, densest: 0.4, exchange2: 0.3, topic2: 0.5,
	prompt: 1, longPrompt: 0.9, summary: 0.9, command: 0.85, longCommand: 0.8, output: 0.9, edit: 0.85, checkpoint: 0.9, asking: 0.4,
	wantCommand: 1.3, wantOutput: 1.3, wantFile: 1.2, wantUser: 1.2, overlap: 0.5, alike: 0.75, sameSubject: 0.95, changedSubject: 0.5, stanceShare: 0.6,
}
