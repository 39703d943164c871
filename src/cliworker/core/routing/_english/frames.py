"""The ways in which English asks for an agent. X is the name."""

from cliworker.core.routing._english.words import (
    ACT,
    ADVERB,
    AGENT,
    AGENT_TASK,
    ASK,
    AUXILIARY,
    BARE,
    CODING,
    COUNT,
    END,
    ENLIST,
    GAIN,
    GET,
    HAND,
    JOB,
    LET,
    OBJECT,
    OPINION,
    PAST,
    SEND,
    SESSION,
    TASK,
    THIS,
    USE,
    VERB,
    WHOLE,
    WISH,
    WORK,
)
from cliworker.core.routing._grammar import Evidence, Frame, Lead, any_of, either

_TOOL, _TASK, _CODING, _PERSON = Evidence
_STATE = any_of("been open ready available set work stop support access credit already ever")
_ANY_VERB = rf"(?:do\b|go\b|(?!{_STATE}\b){VERB})"
_ASIDE = r"(?:, [^,]{1,30},| and not \S+| instead of \S+| rather than \S+)?"
_AT_WORK = either(
    r"(?:started |\w+ing |to work |loose )?on(?:to)? "
    rf"(?:{THIS}(?! (?:path|machine|laptop))|\w+ing\b)",
    r"\w+ing into|at it|involved|(?:going|started)$|in (?:charge|on|here)",
    rf"to (?:stop|work on) {THIS}",
)
_INSISTING = any_of("""
    make_sure ensure i'd_rather i(?:'d)?_(?:prefer|suggest|propose) my_\\w+_is_that how_about
    best_if better_if
""")
_PEOPLE = any_of(r"support team staff folks people community forum discord \w+[^s\W]s")
_OTHER_GIFT = any_of("credit access permission api key logo icon name break rest")
_THINKS = any_of("""
    thinks? says? makes?_of has_to_say (?:can_)?comes?_up suggests? recommends? can_do_with can_find
    finds handles_this approach(?:es)? do solves?
""")
_YOU = any_of("""
    (?:can|could|would|will)_(?:you|u) please pls plz i_(?:need|want)_you (?:both|all|each)_of_you
""")
_YOU += r"\b"
_NEXT = r"^(?:(?:ok|okay|now|then|and|so|first|next|finally) )*"
_PARTICLES = r"(?:(?:on|at|into|up|out|through|care of|with|me) ){0,2}"
_PIECE = rf"{_PARTICLES}(?:{THIS}|(?:\w+ ){{1,3}}(?:for|of|in|on) {THIS}|check {THIS})"
_OPINIONATED = any_of(r"""
    wrong well better worse best worst fine every always sometimes often their same without than
    too_m\w+ \w+ly
""")
_JUDGEMENT = rf"(?!.*\b{_OPINIONATED}\b)"
_PARTICIPLE = r"(?:\w+ed|done|(?:re)?written|built|run|\w*read)(?: at| over| up)?"
_ALSO_NOUN = any_of("code run build test update upgrade set read put have go work help start look")
_STATEMENT = rf"(?:\w+ ){{0,2}}(?:{AUXILIARY}|{PAST}|keeps|fails|looks?|seems?)\b"
_MANNER = any_of("""
    and please pls instead this_time then first now too rather not so if on_high in_the_background
""")
_AND_NO_MORE = rf"{END}| {_MANNER}\b"

# ask X to review; have X review; I want X to review
_ADDRESSED = (
    Frame(rf"\b{ASK} {BARE}", WHOLE, _PERSON, Lead.RUN_ON),
    Frame(rf"\b{ASK} {COUNT}", rf" {AGENT}{WHOLE}| to {AGENT_TASK}", _PERSON),
    Frame(rf"\b{ASK} {COUNT}", rf"{WHOLE}| (?:its|{AUXILIARY})\b| (?!{_PEOPLE}\b)", _TOOL),
    Frame(rf"\b(?:{LET}|make) {BARE}", rf"{_ASIDE} {AGENT_TASK}| know\b", _PERSON, Lead.RUN_ON),
    Frame(rf"\b{LET} {COUNT}", rf" {AGENT} {_ANY_VERB}", _PERSON),
    Frame(rf"\b{LET} {BARE}", rf" (?:{ADVERB} )?{_ANY_VERB}(?!{END})| (?:{TASK}|[^ -~§])", _TASK),
    Frame(rf"\b{LET} {COUNT}", rf"(?: {SESSION})? (?:{TASK}|{_ANY_VERB} {THIS})", _TOOL),
    Frame(r"\blet ", rf" {_ANY_VERB}|[.!]?$", _TOOL),
    Frame(rf"\b{GET} (?:for )?{BARE}", rf"{_ASIDE} (?:to|2) {AGENT_TASK}", _PERSON, Lead.RUN_ON),
    Frame(rf"\b{GET} {COUNT}", rf" {AGENT} to {AGENT_TASK}", _CODING),
    Frame(rf"\b(?:{ACT}|i'm (?:happy|fine) for) ", rf" to (?:{JOB}|go through) {_PIECE}", _TOOL),
    Frame(rf"\b{GET} (?:for )?{BARE}", rf" to(?:{END}| {_ANY_VERB})", _TASK),
    Frame(rf"\b{GET} (?:for )?{COUNT}", rf"(?: {SESSION})? to {_ANY_VERB}", _TOOL),
    Frame(
        rf"\b(?:get|put|set|let|have|keep|stick|{WISH}) {BARE}",
        rf" (?:{_AT_WORK}|{JOB}ing\b)",
        _TASK,
    ),
    Frame(rf"\b(?:get|put|set) {COUNT}", rf" {AGENT} {_AT_WORK}", _TASK),
    Frame(r"\bget ", r"[.!]?$", _TOOL),
    Frame(r"\b(?:task|assign) ", rf" (?:with|to {THIS})", _PERSON),
    Frame(r"^(?:it's )?time for ", rf" to {_ANY_VERB}", _TOOL),
    Frame(rf"\b{_INSISTING} (?:that )?", rf" (?:{JOB}|see)(?:e?s|e?d)? {THIS}", _TASK),
    Frame(r"\bi(?:'d| would) rather (?:you|we) (?:used|asked|had) ", rf"{WHOLE}| {TASK}", _TASK),
)

# hand this to X; run it by X; give X the tests
_HANDED = (
    Frame(rf"\b{HAND} {OBJECT}(?:to|with) {BARE}", WHOLE, _PERSON, Lead.RUN_ON),
    Frame(rf"\b(?:{HAND}|{SEND}) {OBJECT}(?:to|at) {COUNT}", rf" {AGENT}{WHOLE}", _PERSON),
    Frame(rf"\b{SEND} {OBJECT}(?:to|at) {BARE}", WHOLE, _TASK),
    Frame(rf"\b(?:{HAND}|{SEND}) {OBJECT}(?:in)?to {COUNT}", WHOLE, _TOOL),
    Frame(rf"\b{ACT} (?:this|it|that|(?:the|this) (?:task|job|work)) (?:\w+ )?to ", WHOLE, _TOOL),
    Frame(rf"\b(?:share|discuss|clear|raise|bring) {THIS} {OBJECT}with ", WHOLE, _TOOL),
    Frame(rf"\b(?:run|bounce|put|pass|float) {OBJECT}(?:by|past|off|through) {BARE}", WHOLE, _TASK),
    Frame(
        rf"\b(?:give|hand|send|show|assign|throw|shoot|toss|pass|feed) {BARE}",
        rf" (?:{THIS}|an?\b|another)(?! ?{_OTHER_GIFT})",
        _TASK,
    ),
    Frame(r"\b(?:split|divide|share|distribute) .*(?:between|across|among) ", WHOLE, _TOOL),
    Frame(rf"\b(?:cross-check|check|verify) (?:{THIS}|your) {OBJECT}against ", END, _TASK),
    Frame(r"\b(?:(?:sounds|looks) like|this is(?: more of)?) an? ", rf" (?:job|task){END}", _TOOL),
    Frame(r"\b(?:(?:same|repeat) \w+ (?:to|for)|this calls for) ", END, _TOOL),
    Frame(rf"\b(?:get|put) {OBJECT}in front of ", WHOLE, _TASK),
    Frame(rf"(?:{_NEXT}|\b(?:hand|go|send) )(?:over|back) to {BARE}", rf"{END}| for {THIS}", _TASK),
    Frame(r"^(?:an? |new |next )?(?:(?:task|job|question|one) )?for ", rf": ?{TASK}", _TASK),
    Frame(
        r"\b(?:this|that|it|the \w+)(?: one)?(?:'s| is| goes| should go| can go|(?: sounds)? like) "
        r"(?:an? (?:\w+ )?(?:job|task) for|(?:one )?for|to) ",
        END,
        _TASK,
    ),
)

# loop in X; spin X up; use X
_USED = (
    Frame(
        rf"\b(?:{USE}|{ENLIST}|open|create|set up) {COUNT}", rf" {AGENT}(?:{WHOLE}| named)", _PERSON
    ),
    Frame(rf"\b(?:{USE}|{ENLIST}|open) {COUNT}", rf" (?:session|instance){WHOLE}", _TASK),
    Frame(rf"\b(?:{USE}|{ENLIST}) {BARE}", rf" to {CODING}\b", _CODING),
    Frame(rf"\b{ENLIST} {COUNT}", WHOLE, _TASK),
    Frame(
        r"\b(?:loop|bring|pull|rope|call|tag|spin|fire|kick|send) ", r" (?:in|into|up|off)\b", _TASK
    ),
    Frame(rf"\b(?:pit|race|point|throw) {BARE}", rf" (?:against|(?:at|on) {THIS})", _TOOL),
    Frame(
        rf"\b(?:{USE}|send) {BARE}",
        rf" (?:to|and|and have it) (?:{TASK}|ask)| (?:for|on) (?:{THIS}|\w+ing\b|reviews?)"
        rf"|,? (?:instead(?! of \d)|please|this time|here)|{END}",
        _TASK,
    ),
    Frame(rf"\b{USE} {COUNT}(?:not \S+ but )?", rf"{WHOLE}| {CODING} (?:{THIS}|[^ -~])", _TOOL),
    Frame(rf"\b{WISH} {BARE}", rf" (?:for|on) {THIS}| here\b", _TASK),
    Frame(r"\bi (?:want|need|choose|pick) ", r"[.!]?$", _TOOL),
)

# X's take; a second opinion from X; see what X thinks
_CONSULTED = (
    Frame(
        rf"\b(?:{GAIN}|enlist|see) {BARE}|\bwhat(?:'s| is| are) ",
        rf"'s? (?:\w+ )?{OPINION}\b",
        _TASK,
    ),
    Frame(rf"\b(?:{GAIN}|do|run) an? (?:\w+ )?", rf" (?:second )?{OPINION}\b", _TASK),
    Frame(
        rf"(?:\b{GAIN} {OBJECT}|^(?:(?:an?|another|one more) (?:\w+ ){{0,2}}|second )){OPINION} "
        rf"(?:o[nf] {OBJECT})?(?:from|by) {BARE}|\bhear from ",
        rf"{WHOLE}| would\b",
        _TASK,
    ),
    Frame(
        r"\b(?:see|hear|know|wonder|find out|check|compare|(?:i'm )?curious) (?:what|how) "
        r"|\bwhat (?:does|do|would) ",
        rf" (?:would )?{_THINKS}\b",
        _TASK,
    ),
    Frame(r"\bsee (?:if|whether) ", r" (?:can \w|spots|finds|catches|has any|gets)", _TASK),
    Frame(r"^(?:and )?(?:one|another) from ", END, _TOOL),
    Frame(r"\b(?:see|check) (?:if|whether) ", r" agrees", _TASK),
    Frame(
        rf"\b(?:{GAIN}|(?:the )?\w+ (?:should|must|needs to) be) {OBJECT}(?!started){_PARTICIPLE} "
        rf"(?:by|with|via|using|in) {BARE}",
        WHOLE,
        _TASK,
    ),
    Frame(
        r"\b(?:i|it)(?:'d| would) (?:be|feel|love|like|appreciate) \w+ if |\bwould be \w+ if ",
        rf" (?:could {TASK}|went|took|had a|did|wrote|\w+ed)\b",
        _TASK,
    ),
)

# X, fix this; X should fix this; can X fix this?
_SUBJECT = (
    Frame(
        r"(?<![\w@])@", r"(?![/']| (?:is|was|has|said|mentions?|tags?|handle)\b)", _TASK, Lead.ANY
    ),
    Frame(r"^@", r" (?!is|was|has)|.*\?", _PERSON),
    Frame(_NEXT, rf"(?:, ?| (?=please|pls))(?:{TASK}|{_YOU}|you're up|your turn)", _PERSON),
    Frame(_NEXT, rf" ?(?::|[-=]>|→|[—–,]|--? ) ?(?:{TASK}|{_YOU}|(?:what|why|how).*\?)", _TASK),
    Frame(
        _NEXT,
        rf"[,:] (?:over to you|(?:{AUXILIARY}|any|thoughts)\b.*\?|.*, (?:{JOB}|find out) )",
        _TOOL,
    ),
    Frame(r"\b(?:hey|hi|yo|dear) ", rf",? (?:{TASK}|{_YOU}|what|why|how|is )", _TASK),
    Frame(
        _NEXT,
        rf" (?:{TASK} (?:{_PARTICLES}{THIS}|please|me ){_JUDGEMENT}|{_YOU}"
        rf"|(?:this time|instead|first|next|time|it is){END}|instead of )|, not \S+$",
        _TOOL,
    ),
    Frame(_NEXT, rf" (?:what|why|how) (?:do you|{AUXILIARY}) ", _TOOL),
    Frame(_NEXT, rf" (?:for|on) {THIS} [^,]*(?:please|pls|, \S+ (?:for|on) )", _TOOL),
    # A subject would inflect its verb, so a bare one is an order, unless it is itself a noun.
    Frame(_NEXT, rf" (?!{_ALSO_NOUN}\b){TASK} (?!{_STATEMENT}){_JUDGEMENT}", _TOOL),
    Frame(r"^(?:now|first|then|next) ", rf"[.!]?$|, then| for {THIS}", _TOOL),
    Frame(r"^(?:an? )?(?:new|another) ", rf" {AGENT}: ?{TASK}", _PERSON),
    Frame(
        r"(?<![^ ])",
        rf" (?:should|can|could|will|must|shall|needs to|(?:is|gets|ought|has|will have) to) "
        rf"(?:{ADVERB} )?{JOB} {_PIECE}{_JUDGEMENT}",
        _TASK,
    ),
    Frame(
        r"(?<![^ ])",
        rf" (?:should(?: be the one to)?|needs to(?= re\w+ the )) (?!have|work|run){TASK}",
        _TOOL,
    ),
    Frame(_NEXT, rf" (?:can|could) {TASK} (?:this|these|it){_JUDGEMENT}", _TOOL),
    Frame(r"^(?:maybe|perhaps) ", rf" (?:can|could) {VERB} {THIS}", _TOOL),
    Frame(r"\b(?:can|could|would) ", rf" (?:please \w|try|(?:{ADVERB} )?{JOB} {_PIECE})", _TASK),
    Frame(r"\b(?:can|could) ", rf" {TASK} {_PARTICLES}(?:this|these|that|it)\b", _TASK),
    Frame(r"\b(?:can|could|would) ", rf" (?:(?!read|see|have|run|search){TASK} the |mind )", _TOOL),
    Frame(r"^(?:it's )?", r"'s (?:turn|job now)\b", _TASK),
    Frame(_NEXT, rf" to {JOB}(?: {THIS}|,)", _TOOL),
    Frame(r"\b(?:it's )?time ", r" (?:had a|took|did|\w+ed)\b", _TASK),
    Frame(r"^not \S+(?: \S+)? but ", WHOLE, _TASK),
    Frame(_NEXT, rf" (?:gets|does|{JOB}s) {THIS}{_JUDGEMENT}", _TOOL),
)

# fix the bug with X
_INSTRUMENT = (
    Frame(
        rf"\b(?:with|via|using|through|with (?:the )?help (?:of|from)) {BARE}",
        rf"{_AND_NO_MORE}|'s help",
        _TASK,
        Lead.ORDER,
    ),
    Frame(
        rf"\b(?:re)?(?:do|run|try|implement) (?:{THIS} (?:\w+ )?)?(?:again )?[io]n ",
        _AND_NO_MORE,
        _TOOL,
    ),
    Frame(r"^(?:an?|another|one more|quick) (?:\w+ ){1,2}with ", r",? (?:please|pls)\b", _TASK),
    Frame(rf"\b(?:with|via|using|through) {COUNT}", WHOLE, _TOOL, Lead.ORDER),
    Frame(
        rf"^(?:(?:same|thing|again|but|now|this time|maybe) )*(?:via|using|with) {BARE}",
        rf"\)|[.!]?$|,? please|[,:] {TASK}",
        _TASK,
    ),
)

# ask Y to fix it and X to test it
_CONTINUED = (
    Frame(
        rf"(?:^|\b(?:and|then|while) ){BARE}",
        rf" (?:to {TASK}|{TASK}|{WORK}e?s {THIS}|(?:for|on) \w|the |too\b|as well)|[.!]?$",
        _TASK,
        Lead.REQUEST,
    ),
    Frame(
        r"(?:^|\band )(?:the |my )?(?:[\w§]+ ){1,2}to |\b(?:pit|race) \S+ against ",
        rf"{END}| on ",
        _TASK,
        Lead.REQUEST,
    ),
)

FRAMES = (*_USED, *_ADDRESSED, *_HANDED, *_CONSULTED, *_SUBJECT, *_INSTRUMENT, *_CONTINUED)
