"""What learners of German, Spanish, Romanian and Russian confuse.

A bar ends a group whose members are written for each other. Among endings, `-` is none.
"""

from typing import NamedTuple


class Confusable(NamedTuple):
    words: dict[str, str]
    """Groups of words, for each type of error."""
    endings: dict[str, str]
    letters: str
    needless: dict[str, str]
    """Words that are put in where none belongs."""


CONFUSABLE = {
    "de": Confusable(
        words={
            "DET": "der die das den dem | des der | ein eine einen einem einer | kein keine keinen"
            " | diese dieser dieses diesen | seine sein seinen | ihre ihr ihren"
            " | meine mein meinen",
            "ADP": "in an auf | zu nach | für zu | von aus | mit bei | im in am | zum zur | über um"
            " | vor seit | durch mit",
            "PRON": "mir mich | dir dich | ihm ihn | er es sie | sich ihn | wir uns | man er",
            "CCONJ": "und oder aber | aber sondern",
            "SCONJ": "wenn als wann | ob wenn | dass weil | damit dass",
            "ADV": "sehr viel | schon noch erst | dann da | hier dort | auch noch | nur erst",
            "VERB:TENSE": "ist war | sind waren | hat hatte | haben hatten | wird wurde"
            " | werden wurden | kann konnte | muss musste | hat ist | haben sind | gibt gab",
            "VERB": "kennen wissen | machen tun | gehen fahren | sagen sprechen | sagte sprach",
        },
        endings={
            "NOUN": "- e | - en | - n | - er | - s | - es",
            "ADJ": "e en er es em | - e",
            "VERB:SVA": "t en | te ten | e en | t e | st t | en st | ten test",
            "VERB:TENSE": "t te | en ten | et ete",
            "VERB": "t en | e en | te ten",
        },
        letters="ä a e | ö o | ü u | ß ss s | ie i | ei ie | sch sh | v f | ck k | tz z | nn n"
        " | mm m | ll l | tt t | eh e | ah a",
        needless={
            "DET": "die der das ein",
            "ADP": "zu für von",
            "PRON": "sich es",
            "OTHER": "für_mich",
        },
    ),
    "es": Confusable(
        words={
            "DET": "el la | los las | un una | el un | la una | este esta | su sus | mi mis"
            " | todos todas | otro otra | ese esa | muchos muchas",
            "ADP": "por para | en a | de en | con de | desde de | sobre en | al a | del de",
            "PRON": "lo le la | los les | se le | me yo | que quien | él ella",
            "CCONJ": "y o pero | pero sino | y e",
            "SCONJ": "que como | si cuando | porque que",
            "ADV": "muy mucho | también tampoco | ya todavía | aquí allí | más muy",
            "VERB:TENSE": "es era fue | son eran fueron | está estaba | ha había | han habían"
            " | tiene tenía | puede podía | dijo dice | es está | son están",
            "VERB": "saber conocer | sabe conoce | ir venir | pedir preguntar | dijo habló",
        },
        endings={
            "NOUN": "- s | - es | ón ones",
            "ADJ": "o a | os as | - s | - es",
            "VERB:SVA": "a amos | e emos | an o | en o | ó amos | aron é | ieron í | ió imos",
            "VERB:TENSE": "ó a aba | aron an aban | ió e ía | ieron en ían | ará a",
            "VERB": "ar a | er e | ir e | a an | e en | ó aron | ando ar | ado ar",
        },
        letters="á a | é e | í i | ó o | ú u | ñ n | b v | ll y | c s z | rr r | g j | qu c",
        needless={"DET": "el la los un", "ADP": "a de en", "PRON": "se lo", "OTHER": "para_mí"},
    ),
    "ro": Confusable(
        words={
            "DET": "un o | unui unei | al a ai ale | acest această | cel cea cei cele"
            " | acești aceste | său sa | toți toate",
            "ADP": "în la pe | de din | pentru de | cu de | prin din | despre de | după de",
            "PRON": "se își | îl îi | le îi | care ce | el ea | ei ele",
            "CCONJ": "și sau dar | dar ci | iar și",
            "SCONJ": "că dacă | deși dacă | deoarece că",
            "ADV": "doar decât | mai foarte | aici acolo | încă deja | când cum",
            "VERB:TENSE": "este era | sunt erau | a ar va | au ar vor | are avea | poate putea",
            "VERB": "face da | spus vorbit | ști cunoaște | pune lua",
        },
        endings={
            "NOUN": "ă e i | - i | - uri | - e | ul ii ului | a ele ei | ie ii",
            "ADJ": "- ă e i",
            "VERB:SVA": "ează ăm | ește im | e em | ă ăm | esc ește | e eți",
            "VERB:TENSE": "ează a | ește ea | e ea | ă au | esc eau",
            "VERB": "at a ă | it i | ă e | ând at",
        },
        letters="ă a | â î a | î i | ș s | ț t | ş s | ţ t | ii i | ea ia | x cs",
        needless={"DET": "un o al", "ADP": "pe de la", "PRON": "se îl", "OTHER": "pentru_mine"},
    ),
    "ru": Confusable(
        words={
            "DET": "этот эта это эти | свой своя свои | этого этому этом | своей своих своего"
            " | который которая которые | весь вся все | этой эту этих | такой такая такие",
            "ADP": "в на | из с от | к в | о об | для за | по на | у в | при в | до к",
            "PRON": "он она оно | ему его | их им | себя себе | меня мне | нас нам | они он",
            "CCONJ": "и а но | и или",
            "SCONJ": "что чтобы | если когда",
            "ADV": "очень много | уже ещё | здесь сюда | там туда | где куда",
            "VERB:TENSE": "был будет | была будет | были будут | было будет",
            "VERB": "сказал говорил | знать уметь | идти ходить | делать сделать",
        },
        endings={
            "NOUN": "- ы а у е ом ов | а и у е ой | ия ии ию ий | ие ия ии | о а е | ь и ей | - и",
            "ADJ": "ый ая ое ые ого ом ых ой | ий ая ое ие ого их ой",
            "VERB:SVA": "ет ем | ют ю | ит им | ят ю | ю ем | ет ете",
            "VERB:TENSE": "ет л | ют ли | ит ил | ят или | ется лся | ются лись",
            "VERB": "л ла ли ло | ть л | ет ют | ит ят | тся ться",
        },
        letters="о а | е и | нн н | сс с | тся ться | з с | ъ ь | ы и | ш щ | д т | я е",
        needless={"DET": "этот свой", "ADP": "в на о", "PRON": "он себя", "OTHER": "для_меня"},
    ),
}
