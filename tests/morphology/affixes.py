"""The affixes that a reference grammar gives, for the cells of seven tables. Model-labelled.

The lists were written from the grammars' usual accounts and the tables' forms, without looking at
any analysis of lexconv's. A line has the features of the affix's cells, then its spellings. A sound
that grammars put on either side of a cut, such as a linking vowel, is allowed on either side.
"""

from collections import Counter
from typing import NamedTuple

#: An affix is found if, in one cell with its features, this share of the words have it as a morph.
LEAST_SHARE_OF_WORDS = 0.1

# The table has no PSS1S: its singulars labelled PSS3P mostly hold the first person's forms.
TURKISH = """
PL            lar ler
ACC           ı i u ü yı yi yu yü nı ni nu nü
DAT           a e ya ye na ne
LOC           da de ta te nda nde
ABL           dan den tan ten ndan nden
GEN           ın in un ün nın nin nun nün
PSS3P;SG      m ım im um üm
PSS2S         n ın in un ün
PSS3S         ı i u ü sı si su sü
PSS1P         mız miz muz müz ımız imiz umuz ümüz
PSS2P         nız niz nuz nüz ınız iniz unuz ünüz
PSS3P;PL      ları leri ı i
PST           dı di du dü tı ti tu tü ydı ydi ydu ydü
LGSPEC2       mış miş muş müş ymış ymiş ymuş ymüş
1S;PRS        ım im um üm yım yim yum yüm
2S;PRS        sın sin sun sün
1P;PRS        ız iz uz üz yız yiz yuz yüz
2P;PRS        sınız siniz sunuz sünüz
3P;SG         lar ler
3P;PL;PRS     dır dir
1S;PST        m
2S;PST        n
1P;PST        k
2P;PST        nız niz nuz nüz
"""

QUECHUA = """
PL            kuna
ACC           ta
GEN           p pa
DAT           man
ABL           manta
ESS           pi
INS           wan
BEN           paq
CAUSV         rayku
TERM          kama
COM           ntin nintin
COMPV         hina
DISTR         nka ninka
EXCLV         lla
INTER         pura
PRIV          nnaq ninnaq
PSS1S         y niy
PSS2S         yki niyki
PSS3S         n nin
PSS1PI        nchik ninchik
PSS1PE        yku niyku
PSS2P         ykichik niykichik
PSS3P         nku ninku
"""

# The infinitive is labelled V;FIN.
SWAHILI = """
FIN           ku kw
1;SG          ni
2;SG          u
3;SG          a
1;PL          tu
2;PL          m
3;PL          wa
DEF;PRS       na
INDF;PRS      a
IND;PST       li
PRF           me
HAB           hu
FUT           ta
COND;PRS      nge
COND;PST      ngali
"""

FINNISH = """
pl;nom        t
pl            i
sg;gen        n
pl;gen        en den ten
part          a ä ta tä
iness         ssa ssä
ela           sta stä
sg;ill        an en in on un yn än ön han hen hin hon hun hyn hän hön seen
pl;ill        in hin siin
adess         lla llä
abl           lta ltä
all           lle
ess           na nä
trans         ksi
abess         tta ttä
instr         n
"""

# Nouns only: the table has two verbs. The v of -val and -vá takes on a consonant before it.
_CONSONANTS = "v b c d f g h j k l m n p r s t z cs gy ly ny sz ty zs"
HUNGARIAN = f"""
N;PL          k ok ek ök ak
ACC           t ot et öt at
DAT           nak nek
INST          al el {" ".join(c + end for c in _CONSONANTS.split() for end in ("al", "el"))}
TRANS         á é {" ".join(c + end for c in _CONSONANTS.split() for end in "áé")}
PRP           ért
TERM          ig
FRML          ként
IN+ESS        ban ben
IN+ALL        ba be
IN+ABL        ból ből
ON+ESS        n on en ön
ON+ALL        ra re
ON+ABL        ról ről
AT+ESS        nál nél
AT+ALL        hoz hez höz
AT+ABL        tól től
"""

# Eastern Armenian. Adjectives decline as nouns do. Auxiliaries are words, and are not listed.
ARMENIAN = """
NOM;PL              եր ներ
DAT                 ի յի
ABL                 ից յից
INST                ով յով
LOC                 ում յում
DEF                 ը ն
PSS1S               ս
PSS2S               դ
NFIN                ել ալ լ
NEG;SBJV            չ
COND                կ
V.CONV;IPFV         ում
V.CONV;PFV          ել
V.CONV;FUT1         ելու ալու լու ու
V.CONV;FUT2         ելիք ալիք լիք իք
V.CONV;SIM          ելիս ալիս լիս իս
V.PTCP;RES          ած
V.PTCP;SUB          ող
PASS                վ
PST;IND             եց աց ց
SBJV;1;SG           եմ ամ մ
SBJV;2;SG           ես աս ս
SBJV;3;SG           ի ա
SBJV;1;PL           ենք անք նք
SBJV;2;PL           եք աք ք
SBJV;3;PL           են ան ն
PST;IND;1;SG        ի
PST;IND;2;SG        իր ր
PST;IND;1;PL        ինք նք
PST;IND;2;PL        իք ք
PST;IND;3;PL        ին ն
"""

# The endings of the school grammar, with or without the theme vowel.
ITALIAN = """
NFIN                are ere ire re
V.CVB               ando endo ndo
V.PTCP;PRS          ante ente nte
V.PTCP;PST          ato uto ito to
IND;PRS;1;SG        o
IND;PRS;2;SG        i
IND;PRS;3;SG        a e
IND;PRS;1;PL        iamo
IND;PRS;2;PL        ate ete ite te
IND;PRS;3;PL        ano ono no
IPFV;1;SG           avo evo ivo vo
IPFV;2;SG           avi evi ivi vi
IPFV;3;SG           ava eva iva va
IPFV;1;PL           avamo evamo ivamo vamo
IPFV;2;PL           avate evate ivate vate
IPFV;3;PL           avano evano ivano vano
PFV;1;SG            ai ei ii i
PFV;2;SG            asti esti isti sti
PFV;3;SG            ò é ì
PFV;1;PL            ammo emmo immo mmo
PFV;2;PL            aste este iste ste
PFV;3;PL            arono erono irono rono
FUT;1;SG            erò irò rò ò
FUT;2;SG            erai irai rai ai
FUT;3;SG            erà irà rà à
FUT;1;PL            eremo iremo remo emo
FUT;2;PL            erete irete rete ete
FUT;3;PL            eranno iranno ranno anno
COND;1;SG           erei irei rei ei
COND;2;SG           eresti iresti resti esti
COND;3;SG           erebbe irebbe rebbe ebbe
COND;1;PL           eremmo iremmo remmo emmo
COND;2;PL           ereste ireste reste este
COND;3;PL           erebbero irebbero rebbero ebbero
SBJV;PRS;SG         i a
SBJV;PRS;2;PL       iate
SBJV;PRS;3;PL       ino ano no
SBJV;PST;1;SG       assi essi issi ssi
SBJV;PST;3;SG       asse esse isse sse
SBJV;PST;1;PL       assimo essimo issimo ssimo
SBJV;PST;3;PL       assero essero issero ssero
"""

#: By the name of the table, without its suffix. The last three are from task 2 of CoNLL 2017.
LISTS = {
    "tur-nouns": TURKISH,
    "que-nouns": QUECHUA,
    "swc-verbs": SWAHILI,
    "fin-nouns": FINNISH,
    "hungarian-train-high": HUNGARIAN,
    "armenian-train-high": ARMENIAN,
    "italian-train-high": ITALIAN,
}


class Affix(NamedTuple):
    features: str
    spellings: list[str]

    def __str__(self):
        return f"{self.features} {self.spellings[0]}"

    def belongs_in(self, cell):
        return set(self.features.split(";")) <= set(cell.split("|"))


def listed(table):
    lines = map(str.split, LISTS[table].strip().splitlines())
    return [Affix(features, spellings) for features, *spellings in lines]


def missed(table, words):
    """List the table's affixes that are not found. Each word gives the morphs of its cells."""
    return [affix for affix in listed(table) if not _is_found(affix, words)]


def _is_found(affix, words):
    filled, showing = Counter(), Counter()
    cells = set(filter(affix.belongs_in, set().union(*words)))
    for word in words:
        for cell in cells.intersection(word):
            filled[cell] += 1
            showing[cell] += not set(word[cell]).isdisjoint(affix.spellings)
    return any(showing[cell] >= max(2, LEAST_SHARE_OF_WORDS * filled[cell]) for cell in cells)


def morphs_in(table):
    """Give each word's morphs by cell, from a table that was written with --morphs."""
    return [
        {cell: _morphs(value) for cell, value in entry.features.items()} for entry in table.entries
    ]


def _morphs(value):
    variants = getattr(value, "members", [value])
    text = " ".join(getattr(each, "text", each) for each in variants)
    return text.replace("\\-", "‐").replace("-", " ").replace("/", " ").split()
