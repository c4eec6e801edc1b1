package scope

// The cues are in English, German, Spanish, French, Italian, Portuguese, Russian, Japanese, Chinese and Korean,
// in that order. The type cues gives their notation.

// repository names the repository as the place where something holds.
const repository cues = `
in/for/within/throughout/across/on/inside/to this/our whole/entire? repo/repository/project/codebase/code+base/monorepo
throughout/across the whole/entire? repo/repository/project/codebase/monorepo
in/for the whole/entire repo/repository/project/codebase/monorepo
^ this repo/repository/project/codebase uses/requires/follows/only/always/never
repo/repository/project/codebase wide
^ repo/repository/project rule/rules/convention/conventions ,
in/for all/every/any? future session/sessions
in/für diesem/dieses/unserem/unser repo/repository/projekt
im ganzen/gesamten repo/repository/projekt
en/para este/nuestro/todo+el/todo+este repo/repositorio/proyecto
dans/pour/sur ce/notre/tout+le dépôt/depot/repo/projet
in/per questo/questa/tutto+il repo/repository/progetto
neste/nesse/nesta/para+este/em+todo+o repo/repositório/repositorio/projeto
в/во/для этом/этого/нашем/нашего/всём/всем репозитори*/проекте/проекта/репо
この/本/当 リポジトリ/レポジトリ/プロジェクト/レポ では/で/内では/においては/のルール
这个/本/此/该/這個/整个 仓库/项目/代码库/倉庫/專案/repo 中/里/内/裡?
이/우리 저장소/레포/리포지토리/레포지토리/프로젝트 에서는/에서/에선/의+규칙`

// user names all of the user's projects.
const user cues = `
in/for/across/on/throughout all of? my/our? repos/repositories/projects/codebases
in/for/across/on every/any one? of? my? repo/repository/project/codebase/repos/repositories/projects
in/across my projects/repos/repositories
whatever/whichever/no+matter+which/no+matter+what/no+matter+the/regardless+of+the/regardless+of/whatever+the repo/repository/project
^ global rule/rules/preference ,
in/für allen/alle/jedem/jedes meinen/meine/meiner? projekt*/repo*
en/para todos/cualquier/cada mis/los? proyecto*/repo*
dans/pour/sur tous/chaque mes/les? projet*/dépôt*/repos
in/per tutti+i/ogni miei? progett*/repo*
em/para todos/qualquer os? meus? projeto*/repo*
во/в/для всех/любом/каждом моих? проект*/репозитори*
すべての/全ての/全/どの プロジェクト/リポジトリ でも/では/で/において
所有/任何/每个/每個 的/我的? 项目/仓库/專案 中/里/裡?
모든/어떤 프로젝트/저장소/레포 에서는/에서도/에서든/에서`

// task names the work in hand.
const task cues = `
for/in/during/on/within/throughout this/the+current task/ticket/pr/pull+request/branch/change/fix/hotfix/feature/refactor/refactoring/migration/issue/job/work/session
while you/youre/we/were? are? work/working on this
für/bei/in/auf/während diese/dieser/diesem/dieses aufgabe/ticket/branch/pr/task/änderung
en/para/durante esta/este tarea/rama/ticket/pr/cambio
pour/dans/sur/pendant cette/ce tâche/branche/ticket/pr
per/in/durante questo/questa task/compito/attività/branch/ticket
nesta/neste/para+esta/durante+esta tarefa/branch/ticket
в/для/на этой/этом задач*/ветк*/тикет*
この/今回の タスク/作業/ブランチ/チケット では/で/中は
这个/本次/這個 任务/分支/任務 中/里/期间?
이번/이 작업/태스크/브랜치 에서는/에서/동안`

// restraint limits how a task is done, and goAhead only looks as if it did.
const restraint cues = `
^ keep/leave/stay/stick/only/use/no/skip/ignore
must/mustnt/off+limits/out+of+scope/frozen/forbidden/not+allowed
^ fass/lass/ändere/nur/keine
nicht anfassen/ändern/verwenden
^ ne/non/não touche*/modifie*/change*/toccare/modificare/mexa/altere
^ не трога*/меня*/редактир*`

const goAhead cues = `
keep going/working
leave a/an/some/comments/feedback
no need/idea/problem/luck
use * *? *? to`

// passing limits something to a time, a task or a branch.
const passing cues = `
for/right now
for the moment/time+being
at the moment
yet/today/tonight/tomorrow/until/till/temporarily/meanwhile
this/current task/time/once/one/session/pr/pull+request/branch/ticket/change/fix/hotfix/review/run/step/week/sprint/release/feature/refactor/migration
during the/this
vorerst/erstmal/heute/diesmal/vorübergehend/noch+nicht/diese+aufgabe/dieser+aufgabe
por+ahora/hoy/todavía/esta+vez/esta+tarea/hasta+que/de+momento
pour+linstant/pour+le+moment/aujourdhui/cette+fois/cette+tâche/pas+encore
per+ora/oggi/stavolta/questa+volta/questo+task/per+adesso
por+enquanto/hoje/desta+vez/esta+tarefa/nesta+tarefa/ainda/até+que
пока/сегодня/временно/этот+раз/этой+задач*
今回/今は/今日/まだ/一旦/とりあえず/このタスク/当面
暂时/这次/本次/今天/先不/先别/这个任务/目前/暫時
이번/지금은/오늘/아직/일단/당분간`

// lasting says that something holds from now on.
const lasting cues = `
from now/here on
going/moving forward
anymore/any+more/any+longer/for+good/permanently/henceforth/in+future/in+the+future
ab+jetzt/ab+sofort/künftig/zukünftig/von+nun+an
a+partir+de+ahora/de+ahora+en+adelante
désormais/dorénavant/à+partir+de+maintenant
dora+in+poi/da+ora+in+poi
a+partir+de+agora/de+agora+em+diante
отныне/впредь
今後は/今後/これからは
以后/今后/从现在起/从现在开始
앞으로는/앞으로/이제부터`

// always is a word for every time or none.
const always cues = `
always/never
immer/nie/niemals/stets
siempre/nunca/jamás
toujours/jamais
sempre/mai
всегда/никогда
常に/必ず/絶対/いつも
总是/始终/永远/一律/必须/务必/總是
항상/절대/반드시/언제나`

// order is the start of an instruction, or its end in a language that puts the verb last.
const order cues = `
^ always/never/dont/do+not/avoid/prefer/only+use/use+only/stick+to/stick+with
^ we always/only? use/prefer
^ i always? prefer
sure/remember/you to always/never
^ we/you should/must always/never/not
^ we never/dont/do+not use
^ rule/new+rule/convention ,
^ immer/nie/niemals/bitte+immer/bitte+nie/verwende/benutze/nutze/vermeide
^ siempre/nunca/usa/utiliza/evita/no+uses/no+toques/usamos
^ toujours/jamais/utilise/utilisez/nutilise/nutilisez/évite/on+utilise
^ sempre/mai/non+usare/usiamo/não+use
^ всегда/никогда/используй*/не+используй*
使って/使うこと/ないで/禁止
不要/禁止/一律/始终/总是/永远/必须/只用/统一
사용하세요/사용해/마세요/지+마/금지`

// polite makes a question a request.
const polite cues = `
please/pls
can/could/would/will you
bitte/kannst+du/könntest+du
por+favor/puedes/podrías
peux+tu/pourrais+tu/pouvez+vous
per+favore/puoi/potresti/poderia
пожалуйста/можешь
くれますか/もらえますか/いただけますか
请/能不能
주시겠/줄래/주실`

// labelled calls what follows a rule.
const labelled cues = `
^ repo/repository/project/global rule/rules/convention/conventions/preference ,
^ rule/one+rule/a+rule/new+rule/as+a+rule/general+rule/standing+rule/convention for/in/across
^ for/in every/each/all/any task/tasks/session/sessions/work in/on
^ remember/keep+in+mind/bear+in+mind that? ,? in/for/across this/our/all/every`

// condition starts words that a rule after them depends on, and narrowing words that limit the rule before them.
const condition cues = `^ if/when/whenever/for/before/after/in/on/with/without/unless/until/once/while/during/except/each/every/wenn/falls/si/cuando/quand/se/если/когда`

// another starts a second instruction.
const another cues = `^ but/and/then/aber/und/pero/y/mais/et/ma/mas/e/но/и`

const narrowing cues = `^ only/unless/except/not/if/when`

// duty is a word that an instruction may have anywhere.
const duty cues = `
^ use
must+be/mustnt/uses/only+use/forbidden/banned/off+limits/not+allowed/required/requires
darf/dürfen/verwende*/nutze*
prohibido/no+se
interdit
vietato/proibido
нельзя`

// habit says when or how something is to be done.
const habit cues = `before/after/whenever/every/each/via/through`

// narration starts what users tell of themselves.
const narration cues = `^ i/ill/im/ive/id/lets`

// local shows that a sentence speaks of the work in hand or of a mere fact, whatever place it names.
const local cues = `
says/said/claims/claimed/suggests/suggested/wrote/thinks/wonder/wondering
can/could always
not/dont just
never mind/seen/saw/worked/heard/been/used/had/knew
dont/do+not worry/bother/forget/know/see/think/understand/have/look/search/find/care
always/never the/a/an/fails/fail/failed/crashes/breaks/works/hangs/gets/get/passes/times+out
it/that/this/them/these/those in/to/for/on/across in? this/our/all/every/any
in/for/across/on all/every/any of? the? other/these/those
in/for/across/on/throughout all/every/any of? my/our? repos/repo/repositories/projects/project that/under/listed/above/below`

// errand is a way to do the request in hand, or a ban on all work during it, unless it says "always" or "never".
const errand cues = `
use * *? *? to
anything/everything else? in/to/on/at/across/within this/our/all/any/every
anything/everything else? ,
any/the other? files/file/code/changes/edits else? in/to/on
edit/modify/change/touch/write/make/create files/code/changes/edits in/to/on
nichts/nada/rien/niente/ничего
何も/任何文件/任何代码/아무것도`

// ban forbids what follows it in its clause or, in Japanese and Korean, what precedes it.
const ban cues = `
never/dont/do+not/mustnt/shouldnt/not/no/avoid/off+limits/forbidden/banned/frozen/instead+of/rather+than
nie/niemals/nicht/kein*/vermeide/statt/anstatt/verboten
nunca/jamás/evita/en+vez+de/en+lugar+de/prohibido
jamais/ne/pas/nutilise*/évite/au+lieu+de
mai/non/invece+di/não/em+vez+de
никогда/не/нельзя/вместо
ないで/ない/禁止
不要/禁止/不得/不能/别/不用
지+마/지+말/금지`

// proviso turns a ban into a demand for what follows.
const proviso cues = `without/unless/except/ohne/sin/sans/senza/sem/без`

// supposing makes a sentence no statement of how things are.
const supposing cues = `
if/once+the/once+we/once+i/when/whenever/until/unless/whether/maybe/might/would/will/soon
wenn/falls/sobald/si/cuando/quand/quando/если/когда
たら/なら/如果/면+`

// ruleName is what people call a rule, and ended what they say of one that they lift.
const ruleName cues = `
rule/rules/restriction/restrictions/ban/freeze/instruction/what+i+said/what+i+told+you
regel/einschränkung/verbot/sperre
regla/restricción/prohibición
règle/interdiction/consigne
regola/restrizione/divieto/regra/restrição/proibição
правил*/ограничени*/запрет*
ルール/制限/規則/制約
规则/限制/禁令/规定/規則
규칙/제한`

const ended cues = `
is/are/has+been/have+been/was/were now/hereby? lifted/revoked/withdrawn/cancelled/canceled/dropped/obsolete/over/void/gone
no longer applies/apply/holds/stands/needed/valid/in+force/in+effect/a+rule
doesnt/does+not/dont/do+not apply/hold
^ forget/never+mind/ignore/remove/drop/lift/scrap/scratch/disregard/cancel/revoke/withdraw/retract
^ im/i+am/i/we/ive/weve/were lift/lifting/lifted/dropping/revoke/revoking/withdraw/take+back
lifted ,
gilt/gelten nicht mehr
aufgehoben/vergiss/entfällt
ya no aplica/se+aplica/vale/rige
olvida/olvídate/levantada/anulada/levanto
ne sapplique plus
oublie/oubliez/levée/annulée
non vale più
dimentica/revocata/revocato/annullata
não vale/se+aplica mais
esqueça/esquece/revogada/cancelada
больше не действует/действуют
забудь*/отмен*/снят*/снимаю
解除/撤回/廃止/取り消/忘れて/不要
取消/解除/作废/撤销/不再适用/忘掉/忘了
해제/취소/폐지/잊어`

// looseName is a rule's name only where it has lapsed: "drop the constraint" is about a table.
const (
	looseName cues = `requirement/constraint/policy/convention/limitation`
	lapsed    cues = `
is/has+been now? lifted/revoked/withdrawn
no longer applies/holds/stands
doesnt/does+not apply/hold anymore/any+more/any+longer`
)

// stillHolds denies an ended cue in its clause.
const stillHolds cues = `
not/never/isnt/hasnt/wasnt been? lifted/revoked/dropped/over
nicht aufgehoben
nicht/pas ,
не забудь*/отмен*/снят*
ないで/ていません/ていない/不要忘/别忘/没有/지+마/지+않`

// permit allows what a ban may have forbidden, and freed says so for good.
const permit cues = `
^ you can/may/are+allowed+to/are+free+to
^ youre/you+are now? allowed/free to
^ its/it+is now? ok/okay/fine/safe/allowed to
^ feel free to
is/are now? allowed/permitted/fine/ok/okay/fair+game
darfst/kannst/erlaubt
puedes/permitido
peux/pouvez/autorisé
puoi/pode/podes
можно/можешь/разрешаю
てもいい/ていい/てよい/ても大丈夫
可以/允许
도+돼/도+됩니다/도+된다`

const freed cues = `
is/are no longer off+limits/forbidden/banned/frozen/restricted
is/are now allowed/permitted
is/are allowed/permitted now/again`

// now says that things have changed, though perhaps only for one step.
const now cues = `
now/again
jetzt/wieder/nun/ya/ahora/de+nuevo/maintenant/à+nouveau/ora/adesso/agora
теперь/снова
もう/现在/이제`

// givenUp says that something is not done any more, and stop says so if a lasting cue or a place is with it.
const givenUp cues = `
^ you/we no longer need+to/have+to/need/use/require
^ no longer use
^ were/we+are no longer using
^ stop/quit/you+can+stop using
^ we/weve/i/ive have? switched/moved/migrated away? from/off
^ we/weve have? stopped+using/dropped
is/are no longer required/mandatory
nicht mehr verwenden/benutzen/nutzen
ya no usamos/uses/necesitas
on nutilise plus
non usiamo più
não usamos mais
больше не используем/используй*/нужно
もう 使わない/使いません
不再 使用/用/需要`

const stop cues = `
^ you/we dont/do+not need+to/have+to/need/use
^ dont/do+not/no+need+to
instead+of/rather+than/statt/anstatt/en+vez+de/en+lugar+de/au+lieu+de/invece+di/em+vez+de/вместо`

// successor starts the name of what replaces the thing that is given up.
const successor cues = `to/in+favour+of/in+favor+of/because/since/so/and`

const editing cues = `
edit/edits/editing/touch/touching/change/changes/changing/modify/modifying/alter
änder*/anfassen/bearbeit*/toques/tocar/edites/editar/modifi*/cambi*/toucher/touche/toccare/alterar/altere/mexer/mexa
трога*/меня*/измен*/редактир*
変更/編集/触/修改/改动/编辑/수정/변경/건드`

const using cues = `use/using/verwenden/benutzen/usar/utiliser/usare/использовать/使/用/사용`

// openers may stand before the first word that counts in a clause.
const openers = ` please and but also so ok okay oh btw fyi just actually now then note remember from on going forward here ` +
	`bitte und por favor y et e пожалуйста и `

// fillers say nothing of what a rule is about.
const fillers = ` a an the this that these those my our your any all about of to in for with at by or as is are be was it its we you i me us ` +
	`add include do does use using used uses always never dont not no only again too freely directly earlier previous old last before under inside ` +
	`file files folder directory dir code module package anything ever must should can need have has want like rule rules convention conventions ` +
	`against regarding said gave told mentioned standing some few general follow following ` +
	`der die das den dem zu zum zur mit für über von ist sind du wir immer nie nicht jetzt wieder verwende verwenden benutze benutzen nutze nutzen ` +
	`el la los las de del en sobre que está queda ya ahora siempre nunca usa usar uses usamos utiliza nuevo ` +
	`le les des du sur est tu vous toujours jamais ne pas utilise utiliser utilisez maintenant ` +
	`il lo di su sulla è sempre mai non usare ora o os da foi não agora ` +
	`про о об на в с для это всегда никогда не теперь снова используй использовать `

const unspacedFillers cues = `
使用/使/常に/必ず/絶対/について/关于/那条/那个/这条/已经/现在/总是/始终/永远/一律/的/了/用
사용*/항상/절대/이제/관련/대한/됐*/되었*/합니*/했*/할게*/해줘/하세요`
