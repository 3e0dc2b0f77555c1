"""Abbreviations that are too common to leave to a corpus, which may hold none of them."""

# Before a name or a number. Letter case tells them from words: Fig. is one, and fig. is not.
_VIETNAMESE = """
    GS PGS TS TSKH ThS Ths BS Bs BSCK CKI CKII DS KS KTS LS NCS NSND NSƯT NXB Nxb TP Tp TX Tx TT
"""
_ENGLISH = """
    Mr Mrs Ms Dr Prof Rev Hon Sen Rep Gov Pres Gen Col Lt Capt Sgt St Mt Ft Dept Univ Assoc Asst
    Fig Figs Eq Eqs Vol Ch Sec vol pp cf al vs viz approx
"""
LEADING = frozenset(f"{name}." for name in (_VIETNAMESE + _ENGLISH).split())

# These look like initials, but are words before a full stop.
ONE_LETTER_WORDS = frozenset(f"{word}." for word in "IỪỜỒÀẠƠÝ")

# Treebanks part these from the number before them: 500ml is 500 and ml.
_UNITS = """
    ml mL cl dl l L cc mg g gr kg lb lbs oz mm cm dm m km ft m2 m² m3 m³ cm2 cm² km2 km² ha
    kB KB MB GB TB Mbps Hz kHz MHz GHz mAh W kW kWh MW kcal ms mph
"""
UNITS = tuple(_UNITS.split())
