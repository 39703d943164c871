"""The ways in which English asks for an agent. X is the name."""

from cliworker.core.routing._english.words import (
    ADVERB,
    AGENT,
    AGENT_TASK,
    ASK,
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
    LINK,
    OBJECT,
    OPINION,
    PREPOSITION,
    SEND,
    SESSION,
    TASK,
    THIS,
    USE,
    WHOLE,
    WISH,
    WORK,
)
from cliworker.core.routing._grammar import Evidence, Frame, Lead, any_of, either

_TOOL, _TASK, _CODING, _PERSON = Evidence
_STATE = any_of("""
    be been open ready available up running set work stop support access credits? already too
    installed ever
""")
_ANY_VERB = rf"(?!(?:{_STATE}|{LINK}|{PREPOSITION})\b)[a-z-]+(?<![^s]s)(?<![^e]ed)(?<!..ing)\b"
_ASIDE = r"(?:, not \S+,| instead of \S+| rather than \S+)?"
_AT_WORK = either(
    r"(?:started |going |working |cracking |to work |loose )?on(?:to)? "
    rf"(?:{THIS}(?! path)|\w+ing\b)",
    rf"involved|in charge|in on|to (?:stop|work on) {THIS}",
)
_INSISTING = any_of("""
    make_sure ensure i'd_rather i(?:'d)?_(?:prefer|suggest|propose) my_\\w+_is_that how_about
""")
_OTHER_GIFT = any_of("credit access permission api key logo icon name break rest")
_THINKS = any_of("""
    thinks? says? makes?_of has_to_say (?:can_)?comes?_up suggests? recommends? can_do_with can_find
    finds handles_this approach(?:es)?
""")
_YOU = r"(?:(?:can|could|would|will) (?:you|u)|please|pls|plz|i (?:need|want) you)\b"
_NEXT = r"^(?:(?:ok|okay|now|then|and|so|first|next|finally) )*"
_PARTICLES = r"(?:(?:on|at|into|up|out|through|care of|with|me) ){0,2}"
_PIECE = rf"{_PARTICLES}(?:{THIS}|(?:\w+ ){{1,3}}(?:for|of|in|on) {THIS}|check {THIS})"
_JUDGEMENT = r"(?!.*\b(?:wrong|well|better|worse|fine|every|always|same|without|than|\w+ly)\b)"
_PARTICIPLE = r"(?:\w+ed|done|(?:re)?written|built|run)(?: at| over| up)?"
_MANNER = any_of("""
    and please pls instead this_time then first now too rather not so if on_high in_the_background
""")

# ask X to review; have X review; I want X to review
_ADDRESSED = (
    Frame(rf"\b{ASK} {BARE}", WHOLE, _PERSON),
    Frame(rf"\b{ASK} {COUNT}", rf" {AGENT}{WHOLE}| to {AGENT_TASK}", _PERSON),
    Frame(rf"\b{ASK} {COUNT}", rf"{WHOLE}| {TASK}| you\b| its\b| §| \w+ (?:is|are) ", _TOOL),
    Frame(rf"\b(?:{LET}|make) {BARE}", rf"{_ASIDE} {AGENT_TASK}| know\b", _PERSON),
    Frame(rf"\b{LET} {COUNT}", rf" {AGENT} {TASK}", _PERSON),
    Frame(rf"\b{LET} {BARE}", rf" (?:{ADVERB} )?{_ANY_VERB}(?!{END})| {TASK}", _TASK),
    Frame(rf"\b{LET} {COUNT}", rf"(?: {SESSION})? (?:{TASK}|{_ANY_VERB} {THIS})", _TOOL),
    Frame(rf"\b{GET} (?:for )?{BARE}", rf"{_ASIDE} to {AGENT_TASK}", _PERSON),
    Frame(rf"\b{GET} (?:for )?{BARE}", rf" to(?:{END}| {_ANY_VERB})", _TASK),
    Frame(rf"\b{GET} (?:for )?{COUNT}", rf"(?: {SESSION})? to {_ANY_VERB}", _TOOL),
    Frame(rf"\b(?:get|put|set|let|{WISH}) {BARE}", rf" (?:{_AT_WORK}|{JOB}ing\b)", _TASK),
    Frame(rf"\b(?:get|put|set) {COUNT}", rf" {AGENT} {_AT_WORK}", _TASK),
    Frame(r"\blet ", r"[.!]?$", _TOOL),
    Frame(r"\btask ", r" with ", _PERSON),
    Frame(rf"\b{_INSISTING} (?:that )?", rf" {JOB}(?:e?s|e?d)? {THIS}", _TASK),
    Frame(r"\bi(?:'d| would) rather (?:you|we) (?:used|asked|had) ", rf"{WHOLE}| {TASK}", _TASK),
    # X is good at this, so let it try
    Frame(r"^(?:since |as )?", rf" .*(?:,| so|;) (?:{ASK}|{LET}|get) it (?:to )?{JOB}\b", _TASK),
)

# hand this to X; run it by X; give X the tests
_HANDED = (
    Frame(rf"\b{HAND} {OBJECT}(?:to|with) {BARE}", WHOLE, _PERSON),
    Frame(rf"\b(?:{HAND}|{SEND}) {OBJECT}(?:to|at) {COUNT}", rf" {AGENT}{WHOLE}", _PERSON),
    Frame(rf"\b{SEND} {OBJECT}(?:to|at) {BARE}", WHOLE, _TASK),
    Frame(rf"\b(?:{HAND}|{SEND}) {OBJECT}to {COUNT}", WHOLE, _TOOL),
    Frame(rf"\b(?:run|bounce|put|pass|float) {OBJECT}(?:by|past|off|through) {BARE}", WHOLE, _TASK),
    Frame(
        rf"\b(?:give|hand|send|show|assign|throw|shoot|toss|pass|feed) {BARE}",
        rf" (?:{THIS}|an?\b|another)(?! ?{_OTHER_GIFT})",
        _TASK,
    ),
    Frame(r"\b(?:split|divide|share|distribute) .*(?:between|across|among) ", WHOLE, _TOOL),
    Frame(rf"\b(?:cross-check|check|verify) {THIS} {OBJECT}against ", END, _TASK),
    Frame(rf"\b(?:get|put) {OBJECT}in front of ", WHOLE, _TASK),
    Frame(rf"\b(?:over|back) to {BARE}", END, _TASK),
    Frame(r"^(?:an? |new |next )?(?:(?:task|job|question|one) )?for ", rf": ?{TASK}", _TASK),
    Frame(
        r"\b(?:this|that|it|the \w+)(?: one)?(?:'s| is| goes| should go| can go|(?: sounds)? like) "
        r"(?:an? (?:\w+ )?(?:job|task) for|one for|to) ",
        END,
        _TASK,
    ),
)

# loop in X; spin X up; use X
_USED = (
    Frame(rf"\b(?:{USE}|{ENLIST}|open|create) {COUNT}", rf" {AGENT}{WHOLE}", _PERSON),
    Frame(rf"\b(?:{USE}|{ENLIST}) {BARE}", rf" to {CODING}\b", _CODING),
    Frame(rf"\b{ENLIST} {COUNT}", WHOLE, _TASK),
    Frame(r"\b(?:loop|bring|pull|rope|call|spin|fire|kick|send) ", r" (?:in|into|up|off)\b", _TASK),
    Frame(rf"\b(?:pit|race|point) {BARE}", rf" (?:against|at {THIS})", _TOOL),
    Frame(
        rf"\b(?:{USE}|send) {BARE}",
        rf" (?:to|and|and have it) {TASK}| (?:for|on) (?:{THIS}|\w+ing\b|reviews?)"
        rf"|,? (?:instead(?! of \d)|please|this time|here)|{END}",
        _TASK,
    ),
    Frame(rf"\b{USE} {COUNT}(?:not \S+ but )?", rf"{WHOLE}| {CODING} (?:{THIS}|[^ -~])", _TOOL),
    Frame(rf"\b{WISH} {BARE}", rf" (?:for|on) {THIS}| here\b", _TASK),
)

# X's take; a second opinion from X; see what X thinks
_CONSULTED = (
    Frame(rf"\b{GAIN} {BARE}|\bwhat(?:'s| is| are) ", rf"'s? (?:\w+ )?{OPINION}\b", _TASK),
    Frame(rf"\b(?:{GAIN}|do|run) an? (?:\w+ )?", rf" (?:second )?{OPINION}\b", _TASK),
    Frame(
        rf"(?:\b{GAIN} {OBJECT}|^(?:an? (?:\w+ ){{0,2}}|second )){OPINION} "
        rf"(?:on {OBJECT})?from {BARE}|\bhear from ",
        rf"{WHOLE}| would\b",
        _TASK,
    ),
    Frame(
        r"\b(?:see|hear|know|find out|check|(?:i'm )?curious) (?:what|how) "
        r"|\bwhat (?:does|do|would) ",
        rf" (?:would )?{_THINKS}\b",
        _TASK,
    ),
    Frame(r"\bsee (?:if|whether) ", r" (?:can \w|agrees|spots|finds|catches|has any)", _TASK),
    Frame(
        rf"\b(?:{GAIN}|\w+ (?:should|must|needs to) be) {OBJECT}(?!started){_PARTICIPLE} "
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
    Frame(r"(?<![\w@])@", r"(?![/']| (?:is|was|has|said)\b)", _TASK, Lead.ANY),
    Frame(r"^@", r" (?!is|was|has)", _PERSON),
    Frame(_NEXT, rf"(?:, ?| (?=please|pls))(?:{TASK}|{_YOU}|you're up|your turn)", _PERSON),
    Frame(_NEXT, rf" ?(?::|[-=]>|→|[—–,]|- ) ?(?:{TASK}|{_YOU}|(?:what|why|how).*\?)", _TASK),
    Frame(r"\b(?:hey|hi|yo) ", rf",? (?:{TASK}|{_YOU}|what|why|how|is )", _TASK),
    Frame(
        _NEXT,
        rf" (?:{TASK} (?:{_PARTICLES}{THIS}|please){_JUDGEMENT}|{_YOU}"
        rf"|(?:this time|instead){END}|instead of )|, not \S+$",
        _TOOL,
    ),
    Frame(
        r"(?<![^ ])",
        rf" (?:should|can|could|will|must|shall|needs to|is to|gets to|ought to|has to) "
        rf"(?:{ADVERB} )?{JOB} {_PIECE}{_JUDGEMENT}",
        _TASK,
    ),
    Frame(r"(?<![^ ])", rf" should (?!have|work|run){TASK}", _TOOL),
    Frame(r"\b(?:can|could|would) ", rf" (?:please \w|(?:{ADVERB} )?{JOB} {_PIECE})", _TASK),
    Frame(r"\b(?:can|could) ", rf" {TASK} {_PARTICLES}(?:this|these|that|it)\b", _TASK),
    Frame(r"^(?:it's )?", r"'s turn\b", _TASK),
    Frame(_NEXT, rf" to {JOB} {THIS}", _TOOL),
    Frame(r"\b(?:it's )?time ", r" (?:had a|took|did|\w+ed)\b", _TASK),
    Frame(r"^not \S+(?: \S+)? but ", WHOLE, _TASK),
    Frame(_NEXT, rf" (?:gets|does|{JOB}s) {THIS}{_JUDGEMENT}", _TOOL),
)

# fix the bug with X
_INSTRUMENT = (
    Frame(
        rf"\b(?:with|via|using|through|with (?:the )?help (?:of|from)) {BARE}",
        rf"{END}| {_MANNER}\b|'s help",
        _TASK,
        Lead.ORDER,
    ),
    Frame(r"\bdo (?:it|this|that|the \w+) in ", END, _TOOL),
    Frame(rf"\b(?:with|via|using|through) {COUNT}", WHOLE, _TOOL, Lead.ORDER),
    Frame(
        rf"^(?:(?:same|thing|again|but|now|this time) )*(?:via|using|with) {BARE}",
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

FRAMES = (*_ADDRESSED, *_HANDED, *_USED, *_CONSULTED, *_SUBJECT, *_INSTRUMENT, *_CONTINUED)
