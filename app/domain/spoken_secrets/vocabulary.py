"""The words that tell talk about a secret from the secret itself. Any word that is not here may be one."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = _words(
    """zero oh nought one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand double
    triple"""
)
SPELLING = _words(
    """capital capitals capitalized capitalised caps uppercase lowercase upper lower underscore dash hyphen dot
    exclamation ampersand asterisk hash hashtag pound dollar percent slash backslash star tilde caret semicolon alpha
    bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november oscar papa quebec romeo
    sierra tango uniform victor whiskey whisky x-ray xray yankee zulu"""
)
# What may stand between a secret and more of its spelling: "with a capital S", "and then 42".
GLUE = _words(
    """with a an and then followed by as in like that's spelled spelt all the plus at sign symbol question number is
    it's um uh er sorry no mean i instead of for"""
)
FILLERS = _words(
    """um uh er erm hmm just still now actually like literally simply basically currently probably always also
    apparently obviously okay ok so well yeah oh"""
)
# After these, a secret has ended and its sentence goes on.
CLAUSE_OPENERS = _words(
    """and so but if because when while which then for on in at with without by from as until since though unless or
    please we you it it's that that's this can could don't do let's remind anyway okay right now again too i'll i'm is
    was"""
)
GRAMMAR = CLAUSE_OPENERS | _words(
    """a about above across after against ago ahead all almost alone along already although am among an another any
    anybody anymore anyone anything anywhere are around away back be been before behind being below between both can't
    cannot couldn't did didn't does doesn't doing done down during each either else enough even ever every everybody
    everyone everything everywhere far few gonna got gotta had has hasn't have haven't having he he's her here here's
    hers him his how however i i'd i've inside into isn't its itself kind kinda least less long longer lot lots many
    may maybe me might mine more most much must my near neither never no nobody none nor not nothing nowhere of off
    often once only onto other others our ours out outside over own part per perhaps pretty quite rather same shall
    she she's should shouldn't some somebody somehow someone something sometimes somewhere soon sort still such than
    that'll the their theirs them there there's these they they'd they'll they're they've those through to today
    together tomorrow toward twice under up upon us using very via wasn't way we'd we'll we're we've were what what's
    whatever where wherever whether who whichever whose why will within won't would wouldn't yesterday yet you'd
    you'll you're you've your yours yes yep nope sure thanks thank cheers dunno hey hi wow wait hang hold ready sorry
    sounds really totally completely actually usually definitely certainly essentially effectively generally typically
    absolutely entirely exactly fairly"""
)
# What is said of a password. Regular participles and adverbs are known by their endings.
DESCRIPTIONS = _words(
    """compulsory exact bad best better big blank broken case case-sensitive clear cleartext common complex cool
    correct critical dangerous dead default different difficult dumb easier easy empty equal false fine forgotten
    given gone good great hard hard-coded hardcoded harder held hidden huge important incorrect insecure invalid kept
    key known large left long lost made mandatory meant necessary new nice nil null obsolete obvious old optional
    plain plain-text plaintext present private public put random read real reset safe safer secure sensitive sent set
    short shorter shown similar simple small stale stolen strong stronger stupid sufficient taken temporary text
    thrown tricky true undefined unique unknown unsafe unset used valid weak weaker weird worse worth written wrong
    funny silly cheap fast slow found built chosen lame absent odd unclear awful crap crucial essential identical
    irrelevant redundant relevant trivial secret super breaking changing coming disappearing expiring failing getting
    going leaking missing showing working expire change match work include contain require allow accept use make check
    ask look see try let go get add fix send show tell give need want know think keep take find forget remember type
    enter log sign deploy run restart update upgrade create delete remove rename build merge push ship write call book
    buy move next stop start"""
)
# What a password is kept with or made of, and the nouns that it qualifies: "the password field".
SUBJECT_MATTER = _words(
    """argon argon2 argon2id bcrypt scrypt pbkdf2 md5 sha sha1 sha-1 sha2 sha256 sha-256 sha512 sha-512 aes aes256
    aes-256 base64 utf8 utf-8 2fa mfa oauth oauth2 auth0 s3 k8s 1password lastpass bitwarden keychain vault jwt
    python3 sqlite3 boto3 psycopg2 ed25519 ipv4 ipv6 html5 win32 x86 arm64 fido2 wpa2 wpa3 sqlstate str string bytes
    int integer bool varchar secretstr field fields input box form page screen prompt dialog reset resets recovery
    manager managers management hash hashes hashing salt policy policies rule rules length strength check checks
    validation requirement requirements protection authentication auth login flow link email column table file store
    storage database change changes rotation expiry generator endpoint bug issue error problem thing stuff test tests
    step version"""
)
# A number before one of these is a measure.
UNITS = _words(
    """character characters char chars letter letters digit digits word words bit bits byte bytes kilobytes megabytes
    kb mb gb line lines second seconds minute minutes hour hours day days week weeks month months year years time
    times round rounds iterations attempts tries percent tokens users people dollars cents pixels of thing things more
    way"""
)
