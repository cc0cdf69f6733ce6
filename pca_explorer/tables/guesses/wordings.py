"""How strongly an answer says yes or no, from its words, in the commoner languages of surveys.

An answer is a stem ("agree", "satisfecho"), perhaps denied ("dis-", "pas"), and perhaps made
stronger or weaker ("strongly", "eher"). Patterns are matched without capitals or accents.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache


def plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    kept = "".join(each for each in letters if not unicodedata.combining(each))
    kept = re.sub(r"^(strongly|somewhat|slightly|very)(?=\w{4})", r"\1 ", kept)  # "VeryGood"
    return " ".join(unicodedata.normalize("NFC", kept).replace("_", " ").split()).strip(".!")


def _words(words: str, anywhere: str = "") -> re.Pattern[str]:
    """`anywhere` is for writing that has no spaces."""
    return re.compile(rf"\b(?:{words})\b" + (f"|{anywhere}" if anywhere else ""))


_NO_ANSWER = re.compile(
    r"(i )?(don'?t|do not|can'?t|cannot) (know|say|remember|recall|judge|answer|do this).*"
    r"|(i )?(don'?t|do not) (want|wish) to .*|does(n't| not) apply"
    r"|(i'?m |i am )?(not sure|unsure)|not (applicable.*|answered|asked|stated)"
    r"|unknown|no (answer|opinion|response|comment|data)|(i )?(prefer|rather|choose) not .*"
    r"|refus(ed|al)|declined?( to .*)?|skipped|missing|null|nan|n/?a|d/?k|ns/?n[cr]|nsp|k\.? ?a"
    r"|[-?]?|no (lo )?se|no (sabe|contesta|responde|aplica).*|nao (sei|sabe|se aplica).*"
    r"|prefi(er|r)o (no|nao) .*|(je )?ne (sais?|sait|se prononce) pas|sans (avis|opinion|objet)"
    r"|non concerne.*|(ich )?weiss (ich |es )?nicht|keine (angabe|antwort|meinung)|non (lo )?so"
    r"|(ik )?weet (ik |het )?niet|geen mening|n\.?v\.?t|vet (ej|inte|ikke)|ved ikke|en osaa sanoa"
    r"|nie wiem|nie dotyczy|nevim|не знаю|затрудняюсь.*|tidak tahu|不知道|不适用"
    r"|(no|ni|nenhuma|aucune|nessuna|geen) ide(a|ia|e)|keine ahnung"
    r"|.*\((n/a|not applicable)\)|(n/?a|not applicable) ?[-/(].*"
)
_MIDDLE = _words(
    r"neutr\w*|netral|neither|undecided|uncertain|indif+erent\w*|indecis\w*|so-so|in between"
    r"|the same|no change|(?:about|just) right"
    r"|ni .* ni|nem .* nem|ne .* ne|ani .* ani|ни .* ни|weder|noch|varken|hverken|verken"
    r"|teils\W*teils|unentschieden|нейтрал\w*|karars[ıi]z\w*|ragu\W*ragu|trudno powiedziec"
    r"|mas o menos|mais ou menos|ei samaa eika \w+|binh thuong|trung lap",
    "中立|一般|普通|とちらとも|どちらとも|보통",
)
_STEMS = (
    r"agree\w*|satisf\w*|likely|important\w*|accurate|favou?rabl[ey]|true|like|support\w*|approve"
    r"|comfortabl[ey]|confident|useful|helpful|effective|interested|happy|easy|positive|good|well"
    r"|familiar|concerned|relevant|acceptable|appropriate|characteristic|safe|clear|better"
    r"|importance|describes?"
    r"|acuerdo|probable|buen[oa]|facil\w*|util|concordo|provavel|bo[ma]|accord\w*|soddisfatt\w"
    r"|stimme|trifft|zutreffend|zustimmung|einverstanden|zufrieden|wichtig|wahrscheinlich|gut"
    r"|eens|tevreden|belangrijk|goed|enig|instammer|nojd|samaa mielta|zgadzam|souhlasim|setuju"
    r"|puas|согла[сш]\w*|удовлетвор\w*|kat[ıi]l[ıi]yorum|συμφωνω|[dđ]ong y"
)
_STEM = _words(_STEMS, "同意|满意|滿意|符合|重要|そう思う|그렇다")
_PREFIXES = "dis|un|in|im|des|mis|on|u|o|nie|ne|не"
_OPPOSITE = _words(
    rf"(?:{_PREFIXES})(?:{_STEMS})|dis[ck]ordo|oppose\w*|untrue|false"
    r"|difficult|hard|negative|bad|poor|worse|mal[oa]?|dificil|ruim|mauvais|schlecht|slecht"
    r"|lehne|ablehnung|eri mielta|kat[ıi]lm[ıi]yorum|διαφωνω",
    "反对|そう思わない|그렇지 않다",
)
_DENIAL = _words(
    r"not|don't|no|nada|nao|pas|non|niente|nicht|niet|inte|ikke|nie|не|tidak|khong", "不"
)
_STRENGTHS = {
    4: _words(
        r"extremely|completely|totally|entirely|absolutely|definitely|fully|at all|very strongly"
        r"|totalmente|completamente|extremadamente|extremamente|plenamente|absolutamente|nada"
        r"|tout a fait|du tout|totalement|completement|entierement|extremement|absolument"
        r"|assolutamente|del tutto|per niente|voll|vollig|ganz|uberhaupt|gar|helemaal|volledig"
        r"|helt|alls|taysin|calkowicie|полностью|совершенно|абсолютно|kesinlikle|απολυτα|hoan toan",
        "完全|全く|전혀",
    ),
    3: _words(
        r"strongly|very|highly|much|a lot|muy|muito|fuertemente|fortemente|tres|fortement|molto"
        r"|sehr|stark|zeer|sterk|heel|meget|mycket|zdecydowanie|rozhodne|очень|sangat|rat",
        "非常|很|とても|強く|매우",
    ),
    1.5: _words(r"moderately|mostly|fairly|moderadamente"),
    1: _words(
        r"somewhat|rather|partly|partially|mildly|tend to|inclined|algo|parcialmente|en parte"
        r"|em parte|plutot|parzialmente|eher|teilweise|enigszins|delvis|jokseenkin|raczej|spise"
        r"|скорее|частично|agak",
        "比较|有点|太|やや|あまり",
    ),
    0.5: _words(r"slightly|a little|a bit|ligeramente|un poco|un peu|etwas|beetje"),
}
_PLAIN = 2
# "Poco satisfecho" denies mildly, though "un poco" only weakens.
_HARDLY = _words(
    r"(?<!un )(?<!um )(?:poco|pouco|peu)|wenig(?:er)?|kurang"
    r"|of little|not (?:very|so|too|really)"
)
_MODIFIERS = re.compile(
    "|".join(each.pattern for each in (_HARDLY, *_STRENGTHS.values(), _DENIAL, _words("yes|quite")))
)

# Scales with a word for each step. Steps are parted by "<".
_LADDERS = [
    [re.compile(step.strip()) for step in ladder.split("<")]
    for ladder in (
        r"never|none of the time|nunca|jamas|jamais|nie(mals)?|mai|nooit|aldrig|nigdy|никогда"
        r" < (almost|hardly) n?ever|very (rarely|seldom)|casi nunca|quase nunca|presque jamais"
        r"|fast nie|sehr selten|quasi mai|bijna nooit"
        r" < rarely|seldom|a little of the time|rara(s)? ve(z|ces)|pocas veces|rarem?ent|raramente"
        r"|selten|zelden|sallan|rzadko|редко"
        r" < occasionally|once in a while|ocasionalmente|occasionnellement|gelegentlich"
        r" < sometimes|some of the time|(a|algunas) veces|(as|algumas) vezes|parfois|quelquefois"
        r"|manchmal|a volte|qualche volta|soms|ibland|czasami|иногда"
        r" < about half (of )?the time|regularly|fairly often"
        r" < often|frequently|a menudo|fre[cq]uentemente|con frecuencia|muchas veces|muitas vezes"
        r"|souvent|oft|haufig|spesso|vaak|ofta|czesto|часто"
        r" < usually|most of the time|meistens|meestal"
        r" < very (often|frequently)|almost always|casi siempre|muy frecuentemente|quase sempre"
        r"|tres souvent|presque toujours|sehr (oft|haufig)|fast immer|quasi sempre|bijna altijd"
        r" < always|all (of )?the time|siempre|sempre|toujours|immer|altijd|alltid|zawsze|всегда",
        r"not at all|none( at all)?|nada|pas du tout|(gar|uberhaupt) nicht|per (niente|nulla)"
        r" < very (little|slightly)( or not at all)?|muy poco|muito pouco|kaum"
        r" < a little( bit)?|little|slightly|(un )?poco|(um )?pouco|(un )?peu|(ein )?wenig"
        r" < somewhat|some|algo|etwas < moderately|a moderate amount|regular|moderadamente"
        r"|moyennement|mittel(massig)? < quite a (bit|lot)|bastante|assez|ziemlich|abbastanza"
        r" < very|a lot|much|mucho|muito|beaucoup|sehr|molto < very much|a great deal"
        r" < extremely|completely|muchisimo|extremement|enormement|moltissimo",
        r"not at all|never < several days < (more than|over) half (of )?the days"
        r" < (nearly|almost) every ?day",
        r"never < less than (once a month|monthly) < monthly|once a month"
        r" < (a few|several) times a month < weekly|once a week < (a few|several) times a week"
        r" < daily|every ?day|once a day < (a few|several) times a day",
        r"terrible|awful|pesim[oa]|pessim[oa] < very (poor|bad)|muy mal[oa]|muito ruim|tres mauvais"
        r"|sehr schlecht < poor|bad|mal[oa]|deficiente|ruim|mauvais|schlecht < below average"
        r" < fair|average|ok(ay)?|neutral|satisfactory|regular|moyen|passable|mittel(massig)?"
        r" < above average < good|buen[oa]|bo[ma]|bon|bien|gut"
        r" < very good|muy buen[oa]|muito bo[ma]|tres (bon|bien)|sehr gut"
        r" < excel+ente?|otim[oa]|ausgezeichnet",
        r"very low|muy baj[oa]|muito baix[oa]|tres faible|sehr niedrig"
        r" < low|baj[oa]|baix[oa]|faible|niedrig"
        r" < medium|moderate|medi[oa]|moyen(ne)?|mittel < high|alt[oa]|elevee?|hoch"
        r" < very high|(muy|muito) alt[oa]|tres elevee?|sehr hoch",
        r"(far|much) too (little|few|low) < (moderately )?too (little|few|low)"
        r" < (slightly|a bit) too (little|few|low) < (about|just) right|neither .*"
        r" < (slightly|a bit) too (much|many|high) < (moderately )?too (much|many|high)"
        r" < (far|much) too (much|many|high)",
        r"--- < -- < - < 0|o|±|\+/?- < \+ < \+\+ < \+\+\+ < \+\+\+\+",
        r"definitely not < probably not < might or might not|possibly|maybe < probably( yes)?"
        r" < definitely( yes)?",
    )
]


@lru_cache(maxsize=4096)
def is_no_answer(answer: str) -> bool:
    return all(map(_NO_ANSWER.fullmatch, re.split(r" / | or ", plain(answer)))) or bool(
        _NO_ANSWER.fullmatch(plain(answer))
    )


def real_answers(answers: Collection[str]) -> set[str]:
    """Without those such as "don't know". A dash is an answer where a plus is."""
    signs = "+" in answers or "++" in answers
    return {each for each in answers if not is_no_answer(each) or (signs and each == "-")}


def is_unsure(answer: str) -> bool:
    """Some questionnaires mean this as the middle of the scale, and others as no answer."""
    return plain(answer) in ("not sure", "unsure", "no opinion", "no estoy seguro", "vet ej")


def grades(answers: Collection[str]) -> dict[str, float]:
    """A rising number for each answer that is understood, under the reading that fits most."""
    words = {answer: plain(answer) for answer in answers if len(answer) <= 60}
    uses = Counter(word for text in words.values() for word in set(text.split()) if len(word) > 3)
    # The word that most answers have is what they grade: "rarely true", "somewhat rude".
    stem = min(uses, key=lambda word: (-uses[word], word), default="")
    stem = stem if uses[stem] > max(2, len(words) / 2) else ""
    bare = {answer: _without(stem, text) for answer, text in words.items()}
    readings = [_on_ladder(each, ladder) for each in (words, bare) for ladder in _LADDERS]
    readings = [_two_sided(words, ""), *readings, _two_sided(words, stem)]
    return max(readings, key=lambda reading: len(set(reading.values())))


def _without(word: str, text: str) -> str:
    return " ".join(each for each in text.split() if each != word)


def _on_ladder(words: dict[str, str], ladder: list[re.Pattern[str]]) -> dict[str, float]:
    return {
        answer: number
        for answer, text in words.items()
        for number, step in enumerate(ladder, 1)
        if step.fullmatch(text)
    }


def _two_sided(words: dict[str, str], stem: str) -> dict[str, float]:
    """Below zero for the answers that say no."""
    found: dict[str, float] = {}
    for answer, text in words.items():
        opposite, hardly = _OPPOSITE.search(text), _HARDLY.search(text)
        if stem and stem in text and not opposite:
            opposite = re.search(rf"\b(?:{_PREFIXES}){re.escape(stem)}\b", text)
        # Beside a word that is not known here, any other might change the meaning.
        rest = _MODIFIERS.sub("", text.replace(opposite[0] if opposite else stem, ""))
        graded = stem and stem in text and not re.search(r"\w", rest)
        if _MIDDLE.search(text):
            found[answer] = 0
        elif graded or _OPPOSITE.search(text) or _STEM.search(text):
            strength = next((n for n, word in _STRENGTHS.items() if word.search(text)), _PLAIN)
            denied = bool(opposite) != bool(hardly or _DENIAL.search(text))
            found[answer] = (-1 if denied else 1) * (0.25 if hardly else strength)
    return found
