"""What may lead up to an English request, and what shows that a clause is none."""

from cliworker.core.routing._english.words import ENLIST, HAND, SEND, WORK
from cliworker.core.routing._grammar import any_of, either

_FILLER = any_of("""
    please pls plz kindly ok okay alright right so now then next first finally lastly also and but
    or just maybe perhaps hey hi yes yeah yep nah sure well hmm+ actually instead otherwise else
    again afterwards meanwhile simply quickly probably definitely really possibly go go_ahead_and
    try try_to try_and do thanks cool great fine oh um btw today this_time for_now always anyway
    lemme straight
    be_a_\\w+_and honestly ideally ugh lol nvm separately better consider start_by even rather
""")
_ASKING = any_of(r"""
    (?:can|could|would|will)_(?:you|u|ya|we) (?:can|could|may)_i let'?s let_us (?:do_you_)?mind
    (?:how|what)_about(?:_we|_you)? why_not why_don'?t_(?:you|we) be_(?:so_kind_as|able)_to
    (?:i|we)(?:'?d|_would)?(?:_\w+ly)?_(?:want|need|like|love|prefer)(?:_you|_us)?_to
    (?:i|we)(?:'?d|_would)_rather(?:_you|_we)? i_wanna
    (?:you|we)(?:_should|_can|_could|_must|_may|_might|_need_to|_have_to|'d_better|_might_want_to)
    i_(?:think|guess|say|reckon) (?:i|i'd|i_would)_(?:suggest|recommend|say)(?:_you|_we)?
    (?:it's_)?time_to feel_free_to (?:be|make)_sure(?:_to|_you) remember_to help_me need_to want_to
    don'?t_(?:forget|hesitate)_to any_chance(?:_(?:you|we)_(?:can|could))? shall_we
    (?:is_it|would_it_be)_possible(?:_for_you)?_to do_you_think_you_could do_me_a_favou?r_and
    (?:it'd|it_would|would|it_might|might)_be_(?:great|good|nice|best|helpful|wise|a_good_idea)_to
    (?:(?:it'd|it_would|would)_be_\w+|i'd_\w+_it)_if_(?:you|we)(?:_could)?
    (?:i_was_|i'm_)?(?:wondering|hoping)(?:_if)?_(?:you|we)(?:_could|'d)
    (?:(?:it_)?might_be_|it's_)?worth your_(?:job|task)_is_to
""")
_OPENERS = rf"(?:(?:{_ASKING}|{_FILLER}) ){{0,6}}"
_ORDERED = either(
    WORK, HAND, SEND, ENLIST, any_of("ask use let stop open save push wait pull skip")
)
_ORDERED += r"\b"
_SUBORDINATOR = any_of("for when once after before if while since as in on instead_of rather_than")
# A verb after one of these belongs to it, and is no imperative: "when I | ask X".
_GOVERNOR = any_of("""
    to i we you they users? people \\w+n't dont not never and or can could will would should must
    might if when how why what that who does do did also just always \\w+'(?:d|ll|ve) the an? my our
    your their of me us them often usually sometimes rarely only both all get
    had have has ever \\w+[^s\\W]s
""")
_LAST_WORD = rf"(?!{_GOVERNOR} )[^ ]+ "
_ADJUNCT = rf"{_SUBORDINATOR} (?:[^ ]+ )*?(?:{_LAST_WORD}|(?:the|it|\w+) (?!users)\w+s )"
_DOUBT = any_of(r"""
    not no never \w+n'?t without how why what when whether which who if did does is are should said
    says told bad normally typically someday i we was were he she they
""")
_OTHER_SUBJECT = any_of("the an? my our your their help let make have and for")
_ADVISED = any_of("helps? good best better easier faster smart idea sense worth try ok okay fine")
_EARLIER_STEP = rf"(?:(?:{_ORDERED}|{_SUBORDINATOR}\b|§).*? (?:and|then|or) |§ then )"
# Where people start a new clause without a comma: "that didn't work | ask X".
_RUN_ON = any_of("""
    so please pls but stuck broken wrong failing fails failed done work working sure idea mess
    yourself
""")
OPENING = either(
    rf"(?!.*\b(?:{_DOUBT}|{_OTHER_SUBJECT})\b)(?:[^ ]+ )*?{_LAST_WORD}{_OPENERS}",
    rf"(?!.*\b{_DOUBT}\b).*\b{_ADVISED} to {_OPENERS}",
    rf"(?!.*\b(?:says?|said|know|if|whether|how)\b).* you (?:can|could|should) {_OPENERS}",
    rf"(?:.*[^\x00-\xff] ?)?{_OPENERS}(?:{_EARLIER_STEP}|{_ADJUNCT})?{_OPENERS}",
    rf".* {_RUN_ON} {_OPENERS}",
    rf".* (?:can you|could you|let's) {_OPENERS}",
)

_PROGRAM = any_of("""
    function script class endpoint handler tool feature button command wrapper hook app bot chatbot
    service option
""")
# "With" belongs to these words, not to the order: "fix the integration with X".
_RELATION = any_of(r"""
    compat\w* integrat\w* conflicts? problems? issues? wrong works? working interop\w* communicat\w*
    connect\w* auth\w* log_?in sign_in chat conversation experience started consistent parity
    sync\w* talks? set_?up built made written generated created trouble line app bot chatbot to for
    of about from by on when while start keep stop
""")
_EMBEDDING = any_of(r"""
    compare replace swap how why when that_\w+s which if whether
    (?:update|fill|extend)_the_(?:table|list|chart)
""")
ORDER = (
    rf"(?:{_OPENERS}{_ORDERED}.* (?:and|then) )?{_OPENERS}"
    rf"(?!.*\b{_RELATION} $)(?!.*\b{_EMBEDDING}\b){WORK}\b.*"
)

NOT_ASKING = either(
    rf"\b(?:{_PROGRAM} (?:that|which|to)|(?:instructions|steps|how) to) (?:\w+ ){{1,4}}and \w+ $",
    r"\b(?:without|except|instead of|rather than) (?:\w+ )?$",
    r"\b(?:can|could|should) i (?:use|run|try|call|start) $",
    r"\b(?:don't|do not|dont|never|no) @$",
)
INQUIRY = r"(?:have|has|do|does|did) § (?:ever|been|already|got|both \w+ed)\b"
_VERDICT = any_of("slow slower expensive pain waste mistake bad_idea overkill annoying fun")
NOT_AFTER = either(
    r"[/_(]| (?:api|sdk)\b",
    r"[^,]{0,30}, (?:he|she|they) (?:said|says?)\b",
    r" (?:only )?(?:whenever|when i (?:say|tell|ask))\b",
    r" as (?:an? |the |our )?(?:\w+ )?(?:default|provider|backend|example|name|llm|model)\b",
    rf"(?: (?!why|if|whether|what|how|which|to)\w+){{0,4}} (?:is|was|feels) (?:\w+ )?{_VERDICT}\b",
)

_SPEECH = any_of(r"""
    says? said saying reads wrote writes told tells suggest(?:s|ed) recommend(?:s|ed) states?
    claims? according_to e\.g example quote translate phrase sentence wording tagline slogan title
    heading label caption placeholder transcript
""")
_NOT_NOW = any_of("""
    yesterday last_(?:week|night|time|month|year) usually normally typically often sometimes
    hypothetically in_theory
""")
REPORTED = either(
    rf"(?<!\bi )\b{_SPEECH}\b(?: [^ ,]+){{0,4}} ?:",
    r"(?<!\bi )\b(?:says?|said|told \w+|goes|wrote), ?$",
    rf"^{_NOT_NOW}[,:] ?$",
    r"^(?:feat|fix|chore|docs|refactor|perf|ci)(?:\(\w+\))?: ?$",
    r"^(?:according to|as an? (?:\w+ )?(?:user|customer|admin|developer)\b)|\bnever, ?$",
    r"^(?:imagine|suppose|what if)\b",
    r"\b(?:readme|docs|comment|line|text|message|logs?|output):",
    r"^(?:do not|don't|never|avoid)\b[^,;]*:$",
)
_PRODUCT = any_of("app chatbot bot handler lambda endpoint pipeline product config service")
IN_CODE = (
    r"\b"
    + either(
        any_of("embeddings? sdk api_keys? at_runtime in_production incoming fine-?tun\\w+"),
        rf"(?:in|from|inside) (?:the|our|my|this) (?:\w+ )?{_PRODUCT}",
        r"(?:user|customer)s?'? (?:messages?|quer(?:y|ies)|input|questions?|uploads?)",
        r"(?:all|the) (?:requests|traffic)|(?:users|customers|tenants) to",
        r"(?:ollama|vllm|langchain|bedrock|vertex|openrouter|litellm|rag|inference)",
    )
    + r"\b"
)
WITHDRAWAL = rf"{_OPENERS}(?:(?:don'?t|do not) (?:use|ask|bother with)|skip|forget|never mind|not) "
