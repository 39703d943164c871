"""What may lead up to an English request, and what shows that a clause is none."""

from cliworker.core.routing._english.words import AUXILIARY, ENLIST, HAND, SEND, THIS, VERB, WORK
from cliworker.core.routing._grammar import NAME, any_of, either

_FILLER = any_of("""
    please pls plz kindly ok okay alright right so now then next first finally lastly also and but
    or just maybe perhaps hey hi yes yeah yep nah sure well hmm+ actually instead otherwise else
    again afterwards meanwhile simply quickly probably definitely really possibly go go_ahead_and
    try try_to try_and do thanks cool great fine oh um btw today this_time for_now always anyway
    if_(?:so|yes|not) (?:after|before)_th(?:at|is) on_top_of_that by_the_way at_the_same_time
    basically lemme straight might_as_well be_a_\\w+_and honestly ideally ugh lol nvm separately
    better consider start_by even rather
""")
_ASKING = any_of(r"""
    (?:can|cna|could|would|will)_(?:you|u|ya|we) (?:can|could|may)_i let'?s let_us (?:do_you_)?mind
    (?:how|what)_about(?:_we|_you)? why_not why_don'?t_(?:you|we) be_(?:so_kind_as|able)_to
    (?:i|we)(?:'?d|_would)?(?:_\w+ly)?_(?:want|need|like|love|prefer)(?:_(?:for_)?you|_us)?_to
    (?:what|all)_i(?:'d)? (?:i|we)(?:'?d|_would)_rather(?:_you|_we)? i_wanna
    (?:you|u|we)(?:_should|_can|_could|_must|_may|_need_to|_have_to|'d_better|_might_want_to)
    i_(?:think|guess|say|said|meant?|reckon)(?:_it's)? i_told_you_to i(?:'m|_was)_thinking(?:_we)?
    you're_(?:allowed|free|welcome)_to
    (?:the_|my_|your_)?(?:\w+_)?(?:step|suggestion|option|job|task)(?:_here)?_is_(?:probably_)?to
    i'm_asking_you_to gonna gotta (?:i|i'd|i_would)_(?:suggest|recommend|say)(?:_you|_we)?
    (?:it's_)?time_to feel_free_to (?:be|make)_sure(?:_to|_you) remember_to help_me need_to want_to
    don'?t_(?:forget|hesitate)_to any_chance(?:_(?:you|we)_(?:can|could))? shall_we
    (?:is_it|would_it_be)_possible(?:_for_you)?_to do_you_think_you_could do_me_a_favou?r_and
    (?:it'd|it_would|would|it_might|might)_be_(?:great|good|nice|best|helpful|wise|a_good_idea)_to
    (?:(?:it'd|it_would|i'd|would)_be_\w+|i'd_\w+_it)_if_(?:you|we)(?:_could)?
    (?:i_was_|i'm_)?(?:wondering|hoping)(?:_if)?_(?:you|we)(?:_could|'d)
    (?:(?:it_)?might_be_|it's_)?worth
""")
_OPENERS = rf"(?:(?:{_ASKING}|{_FILLER}) ){{0,6}}"
_ORDERED = either(
    WORK, HAND, SEND, ENLIST, any_of("ask use let stop open save push wait pull skip")
)
_ORDERED = rf"(?:{_ORDERED}\b|{VERB}(?: up| out)? (?:{THIS}|both ))"
_SUBORDINATOR = any_of(
    "for when once after before if while since as in on to instead_of rather_than"
)
# A verb after one of these belongs to it, and is no imperative: "when I | ask X".
_GOVERNOR = any_of("""
    to i we you they users? people \\w+n't dont not never and or can could will would should must
    might if when how why what that who does do did also just always \\w+'(?:d|ll|ve) the an? my our
    your their of me us them often usually sometimes rarely later only both all get
    had have has ever \\w+[^s\\W]s
""")
_LAST_WORD = rf"(?!{_GOVERNOR} )[^ ]+ "
_ADJUNCT = rf"{_SUBORDINATOR} (?:[^ ]+ )*?(?:{_LAST_WORD}|(?:the|it|\w+) (?!users)\w+s )"
_DOUBT = any_of(r"""
    not no never \w+n'?t without how why what when whether which who if did does is are should said
    says told bad normally typically someday i we was were he she they
""")
_OTHER_SUBJECT = any_of("the an? my our your their help let make have and for")
_ADVISED = any_of(
    "helps? good best better easier faster smart(?:er)? idea sense worth try ok okay fine"
)
_EARLIER_STEP = rf"(?:(?:{_ORDERED}|{_SUBORDINATOR}\b|§).*? (?:and|then|or) |§ then )"
# Where people start a new clause without a comma: "that didn't work | ask X".
_FULL_STOP = any_of("""
    so please pls but stuck broken wrong failing fails failed done work working sure idea mess
    yourself
""")
_QUESTION = rf"(?:wh\w+|how|{AUXILIARY}) "
_REPORTING = any_of("says? said told tells? how why whether")
OPENINGS = (
    _OPENERS,
    rf"(?!.*\b(?:{_DOUBT}|{_OTHER_SUBJECT})\b)(?:[^ ]+ )*?{_LAST_WORD}{_OPENERS}",
    rf"(?:.* so )?(?!.*\b{_DOUBT}\b).*\b{_ADVISED} to {_OPENERS}",
    rf"(?!.*\b(?:says?|said|know|if|whether|how|is that)\b).* you (?:can|could|should) {_OPENERS}",
    rf"(?:.*[^\x00-\xff] ?)?{_OPENERS}(?:{_EARLIER_STEP}|{_ADJUNCT})?{_OPENERS}",
    rf".* {_FULL_STOP} {_OPENERS}",
    rf".* (?:can you|could you|let's) {_OPENERS}",
    rf"(?!.*\b{_REPORTING}\b).* for you ",
)
# A bare verb that nothing governs starts a new clause: "nice work on the parser | have X test it".
RUN_ON = (
    rf"(?!{_QUESTION}|.*\b{_REPORTING}\b|.*\b(?:not?|never|\w+n'?t)\b(?!.* just $))"
    rf"(?:[^ ]+ ){{2,}}(?:{_LAST_WORD}|go ahead and |(?:in|for|at) \w+ (?=just))(?:just )?"
    r"(?<!about )(?<!ly )"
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
    compare replace swap difference reproduce connect integrate bundle ship confuse how why when
    that_\w+s which if whether (?:update|fill|extend)_the_(?:table|list|chart)
""")
ORDER = (
    rf"(?:{_OPENERS}{_ORDERED}.* (?:and|then) )?{_OPENERS}"
    rf"(?!(?:make|have|help) (?:the|our|my) {_PROGRAM})"
    rf"(?!.*\b{_RELATION} $)(?!.*\b{_EMBEDDING}\b)(?:{WORK}\b|{VERB} {THIS}).*"
)

NOT_ASKING = either(
    rf"\b(?:{_PROGRAM} (?:that|which|to)|(?:instructions|steps|how) to) (?:\w+ ){{1,4}}and \w+ $",
    r"\b(?:without|except|neither|nor|instead of|rather than) (?:\w+ )?$",
    r"\b(?:can|could|should) i (?:use|run|try|call|start) (?:.* with )?$",
    r"\b(?:don't|do not|dont|never|no|type|typing|with|types|mentions?|tags|contains?|writes) @$",
)
INQUIRY = rf"(?:have|has|do|does|did) {NAME} (?:ever|been|already|got|both \w+ed)\b"
_VERDICT = any_of("slow slower expensive pain waste mistake bad_idea overkill annoying fun")
_SETTING = any_of("default provider backend example name key value llm model")
NOT_AFTER = either(
    r"[/_(]|:(?:latest|v?\d)| (?:api|sdk)\b| (?:on|at) (?:boot|startup|login)\b",
    r"[^,]{0,30}, (?:he|she|they) (?:said|says?)\b(?! \w)",
    r" (?:next (?:week|month|quarter|year)|some ?day|eventually)\b",
    r" (?:only )?(?:whenever|when i (?:say|tell|ask))\b",
    rf" (?:as (?:an? |the |our )?(?:\w+ )?{_SETTING}|in the (?:file)?name)\b",
    rf"(?: (?!why|if|whether|what|how|which|to)\w+){{0,4}} (?:is|was|feels) (?:\w+ )?{_VERDICT}\b",
)

_SPEECH = any_of(r"""
    says? said saying reads wrote writes told tells suggest(?:s|ed) recommend(?:s|ed) states?
    claims? according_to e\.g example quote translate phrase sentence wording tagline slogan title
    heading label caption placeholder transcript entry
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
    r"\b(?:readme|docs?|comment|line|text|message|logs?|output):",
    r"^(?:do not|don't|never|avoid)\b[^,;]*:$",
)
_PRODUCT = any_of("app chatbot bot handler lambda endpoint pipeline product config service proxy")
IN_CODE = (
    r"\b"
    + either(
        any_of(r"embeddings? sdk api_keys? at_runtime in_production incoming fine-?tun\w+"),
        r"returns [45]\d\d",
        rf"(?:in|from|inside) (?:the|our|my|this) (?:\w+ )?{_PRODUCT}",
        r"(?:user|customer)s?'? (?:messages?|quer(?:y|ies)|input|questions?|uploads?)",
        r"(?:all|the) (?:requests|traffic)|(?:users|customers|tenants) to",
        r"(?:ollama|vllm|langchain|bedrock|vertex|openrouter|litellm|rag|inference)",
    )
    + r"\b"
)
WITHDRAWAL = rf"{_OPENERS}(?:(?:don'?t|do not) (?:use|ask|bother with)|skip|forget|never mind|not) "
