"""English word classes, and the small phrases made of them."""

from cliworker.core.routing._grammar import any_of, either

AND = any_of("and_also and_only and_then and/or and or plus then as_well_as") + r"\b"
NEW_CLAUSE = r" (?:and|but) (?=(?:now )?i(?:'d like|'d love| would like| want| need) )"
_MODEL = any_of(r"""
    opus sonnet haiku pro flash max mini coder [kv]\d(?:\.\d)? \d\.\d gpt-[\w.-]*\w x?high
""")
APPOSITION = rf" {_MODEL}(?![\w-])| ?\([^()]{{1,30}}\)"

# Work

CODING = any_of("""
    add audit critique debug diagnose document fix implement investigate migrate patch port
    proofread refactor redo review rewrite scaffold troubleshoot update upgrade write
""")
_OTHER_WORK = any_of("""
    address adjust analy[sz]e annotate answer apply assess attempt automate benchmark bisect
    brainstorm break build bump carry change check chime clean code comb come commit compare
    complete confirm continue convert cover crack create cross-check deal decide delete deploy
    describe design dig do double-check double draft draw drive edit estimate evaluate examine
    expand explain explore extend extract figure fill find finish flesh format gather generate get
    give go grade handle harden have help hunt identify improve inspect judge keep knock lead lint
    list locate look make map mention merge move optimi[sz]e outline own pick plan poke polish
    prepare proceed produce profile propose prototype put read rebase recheck regenerate remove
    rename repair replace reproduce rerun re-run research resolve resume retry revert revise rework
    run sanity-check say scan search see set simplify sketch solve sort speed split start study
    suggest summari[sz]e sweep tackle take tell test think tidy trace track translate triage trim
    try turn untangle validate verify vet walk weigh whip wire work wrap
""")
WORK = either(CODING, _OTHER_WORK)
# Said of an agent, these give it a job; "X can read the whole repo" only describes it.
_TAKING_ON = any_of("""
    handle take do tackle own look check double-check finish pick draft clean sort figure deal
    untangle have double verify
""")
JOB = either(CODING, _TAKING_ON)
ADVERB = any_of("""
    please pls plz just also now then first next again each both all maybe perhaps instead at_least
    still only (?!apply|reply)[a-z]{3,12}ly
""")

# Nouns and their surroundings

THIS = any_of("this these that those it them the my our § a_(?:look|crack|stab|shot|pass|go) over")
THIS += r"(?!\w)"
OPINION = any_of("""
    take opinions? thoughts? views? eyes input feedback reviews? perspective help advice verdict
    assessment critique analysis ideas suggestions look check pass audit summary version answer plan
""")
PREPOSITION = any_of("to for on in at with about against over through via from as of off by across")
LINK = any_of("""
    and or but then so if whether what why how which where who when while because since that instead
    rather not here too this these it the an? my our some right real asap today thanks 2 one once
    after before there i we you like unless until though would along ty lol ok without using yet
    anyway pls thx
""")
AGENT = any_of("(?:sub-?)?agents? workers? lanes?")
SESSION = either(AGENT, any_of("sessions? instances? runs? jobs? tasks? review pass"))
END = r" ?(?:$|[,;:.!?)]|- |(?!§)[^\x00-\x7f])"
# The name is a whole noun phrase: "use X to", but not "use X adapters".
WHOLE = rf"(?: {SESSION})?(?:{END}| (?:{PREPOSITION}|{LINK}|{ADVERB})\b)"
_DETERMINER = any_of(r"""
    the an? another one two three four \d some both either my our new fresh second background
    separate parallel couple few of quick read-only
""")
COUNT = rf"(?:{_DETERMINER} ){{0,3}}@?"
BARE = r"(?:both |either |each of |only |just |not \S+ but )?@?"
OBJECT = r"(?:[^ ]+ ){0,10}?"

# Verbs by their form. New verbs appear all the time, but the words that are none stay few.

AUXILIARY = any_of("is are was were has had does did can could will would should must may might")
AUXILIARY += "(?:n?'?t)?"
PAST = any_of(r"""
    \w+[^e\W]ed (?:re)?wrote ate lost forgot threw blew made gave left said told thought found broke
    took got ran sent built went saw kept did
""")
_NO_VERB = either(AUXILIARY, PAST, PREPOSITION, LINK, any_of("no never don'?t they he she be"))
VERB = rf"(?!{_NO_VERB}\b)[a-z-]{{3,}}\b(?<![^s]s)(?<!..ing)(?<![^p]ly)"
"""Any word that may be a bare verb."""
# These treat a name as a thing to set up or to write down, not as one who works.
_UPKEEP = any_of(r"""
    (?:re|un)?install (?:re)?configure set setup update upgrade downgrade add remove delete rename
    change convert port migrate link connect compare teach train expect allow enable disable fix
    patch mock stub pin limit restrict default point map alias bump wrap extend modify edit tweak
    force adapt credit thanks? sort attach bind expose export publish deploy apply subscribe
""")
ACT = rf"(?!{_UPKEEP}\b){VERB}"

_TRANSITIVE = rf"(?!use|access|support){VERB}(?= (?:the|this|these|my|our) )"
TASK = rf"(?:{ADVERB} ){{0,3}}(?:{WORK}(?![\w-])|{_TRANSITIVE})"
# What tests, docs and other things do by themselves: "get tests to run", "let docs build".
_OWN_DOING = any_of("run build work finish complete go start break")
AGENT_TASK = rf"(?!{_OWN_DOING}\b(?! (?:the|this|it|on (?:th|it)\w*|over|through|ahead)\b))"
AGENT_TASK += rf"(?!cover\b){TASK}"

# Verbs that take an agent


def _gerunds(words: str) -> str:
    """These ask only as in "how about asking X"; elsewhere they make a subject or a story."""
    cues = ("mind", "about", "worth", "try", "consider", "suggest", "recommend", "start by")
    return either(*(f"(?<={cue} )" for cue in cues)) + any_of(words)


ASK = either(
    any_of("ask aks tell instruct consult ping nudge remind poke prompt message query poll"),
    any_of("(?:double[-_])?check consult confirm verify follow_up check_in talk brainstorm")
    + " with",
    any_of("talk speak reach_out reply get_back") + " to",
    _gerunds("asking telling consulting checking_with"),
)
LET = either("have?|hve|let", _gerunds("having letting"))
WISH = r"(?:(?:(?:i|we)(?:'?d| would)?|would|i'm going to) (?:\w+ly |also |just |still )?)?"
WISH += any_of("want need like love prefer appreciate") + "(?: is(?= for))?"
GET = either(WISH, any_of("get invite request direct allow assign task"), _gerunds("getting"))
GAIN = either(
    WISH,
    r"i(?:'m|'d be) (?:interested in|curious about)",
    any_of("get grab seek gather collect request ask ask_for hear have solicit"),
    any_of("gimme give_me needs all_i_need_is"),
)
HAND = either(
    any_of("hand hand-?off delegate offload outsource farm assign reassign escalate punt leave"),
    _gerunds("handing delegating farming"),
)
SEND = either(
    any_of("""
        send give pass forward route throw toss kick dispatch show ship feed submit take bring pose
        defer shoot chuck push paste relay transfer fan punt bounce turn_\\w+_over
    """),
    _gerunds("sending giving passing"),
)
ENLIST = either(
    any_of("loop bring pull rope call tag send") + " in",
    any_of("spin fire boot start hit queue") + " up",
    any_of("kick_off fire_off spawn dispatch summon enlist involve engage unleash sic recruit"),
    any_of("call_on lean_on rely_on turn_to"),
    _gerunds("(?:looping|bringing|pulling)_in (?:spinning|firing)_up kicking_off spawning"),
)
USE = either(
    any_of("use ues try run launch start invoke call employ leverage utili[sz]e pick resume"),
    any_of("go stick work pair pair_up team_up continue collaborate") + " with",
    any_of("switch swap resort fall_back go go_back go_straight switch_over") + " to",
    "make use of",
    _gerunds("using trying running"),
)
