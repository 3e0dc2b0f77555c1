"""What a column's name suggests. It only ever chooses among the meanings that the cells allow."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from hmm_tui.formats.tables.table import Column, ColumnKind


class Hint(IntEnum):
    """In the order in which columns are tried as parts of a clock."""

    YEAR = 0
    MONTH = 1  # or a quarter
    DAY = 2  # or a week
    HOUR = 3
    MINUTE = 4  # or a second
    TIME = 5  # says nothing but when: `timestamp`, `elapsed (s)`
    TIMED = 6  # may say when, or how long: `sample_time`, `reaction_time`
    COUNTER = 7  # numbers the rows
    PART = 8  # names a recording, or anything else that has an id
    SUBJECT = 9  # who or what was recorded
    LABEL = 10
    NONE = 11


_WHEN = (
    r"t|ts|dt|(up|run)?time\w*|\w*stamp|date\w*|elapsed|clock|utc|onset|millis|ngày|ngay|giờ"
    r"|th[ờo]i ?(gian|điểm|diem)|\w*zeit|datum|fecha|时间|日期"
)
_UNITS = r"[mμun]?s|\w*sec(ond)?s?|min(ute)?s?|h|hours|days|weeks|months|years|giây"
_PARTS = (
    r"trial|take|epoch|visit|seq(uence)?|session|run|recording|episode|track|trip|series"
    r"|block|file|batch|game|match|chr(om(osome)?)?|phiên|lô"
)
_FORMS = {
    Hint.YEAR: r"(\w+ ?)?year\w?|yr|yy(yy)?|season|năm( học)?|nam|jahr",
    Hint.MONTH: r"f?(quarter|qtr)|quý|month( of year)?|mo|mnth|tháng|thang|monat",
    Hint.DAY: r"((iso|epi|mmwr|study) )?week( ?of ?year)?|wk|tuần"
    r"|(study |julian )?day( ?of ?\w+)?|doy|d[dy]|ng[àa]y|shift|ca",
    Hint.HOUR: r"hour( ?of ?day)?|hh|hr|giờ|gio",
    Hint.MINUTE: r"minute|min|phút|second|sec|giây",
    Hint.TIME: rf"((local|gmt|event) )?({_WHEN}|{_UNITS})( ({_WHEN}|{_UNITS}|of|in|day|local))*",
    Hint.COUNTER: r"frames?|sample(?! ?id)|step|row|index|idx|tick|obs|record(?! ?id)|bin|stt"
    r"|[in]|no|pos(ition)?|start|end|unnamed 0|(\w+ )?order|rep|lap|cycle|round|period|set"
    r"|lần|vòng",
    Hint.SUBJECT: r"u?subj(ect)?|user|person|participant|patient|student|customer|player|animal"
    r"|individual( local)?|mouse|rat|tag|device|sensor|machine|unit|node|host|station|site|country"
    r"|volunteer|learner|athlete|account|mrn|mote|meter|engine|vehicle|room|store|city"
    r"|ticker|driver|([psu]|record ?|sample ?)?id|bệnh nhân|bn|học sinh|sinh viên|trạm|máy",
    Hint.LABEL: r".*(label|class|truth)( \w+)?|y true|nhãn|trạng thái"
    r"|((true|hidden|decoded|sleep) ?)?(state|target|category|regime|activity)( true)?",
    Hint.PART: rf"{_PARTS}|(.* )?(u?u?id|serial)|(id|mã|ma) .*",
    Hint.TIMED: rf"(.* )?({_WHEN}|day|week|month|year)( .*)?|.* ({_UNITS}|at)|\w+time|age",
}
_NUMBERED = r"id|no|nr|num|number|(full )?name|code|index|idx|key|identifier"
# `speed_ms` and `temp_min` end as a time does.
_RATE = r"per|speed|vel(ocity)?|km|temp(erature)?|rate"


@lru_cache(maxsize=4096)
def hint_of(name: str) -> Hint:
    if name in ("MM", "mm"):
        return Hint.MONTH if name == "MM" else Hint.MINUTE
    if "°" in name or says(name, _RATE):
        return Hint.NONE
    for hint, form in _FORMS.items():
        if re.fullmatch(rf"(mã |id )?({form})( ?({_NUMBERED}))?", _words_of(name)):
            return hint
    return Hint.TIMED if re.search(rf"[(\[]({_UNITS})[)\]]$", name) else Hint.NONE


def says(name: str, pattern: str) -> bool:
    """Whether one of the name's words matches."""
    return re.search(rf"\b({pattern})\b", _words_of(name)) is not None


def is_named_like_id(column: Column) -> bool:
    is_named = hint_of(column.name) in (Hint.SUBJECT, Hint.PART)
    return is_named and column.kind in (ColumnKind.SYMBOLS, ColumnKind.COUNTS)


def says_identifier(name: str) -> bool:
    """`patient_id` does, where `patient` might be a count."""
    return hint_of(name) in (Hint.PART, Hint.SUBJECT) and says(name, rf"\w*({_NUMBERED})|mã")


def is_id_of_a_thing(name: str) -> bool:
    """`PtID` and `well_id` are. Unlike those of trials, their numbers say nothing about when."""
    return hint_of(name) is Hint.PART and not says(name, rf"({_PARTS})(id)?")


def _words_of(name: str) -> str:
    """`Time (s)` is `time`, and `subjectID` is `subject id`."""
    name = re.sub(r"(?<=\S)\s*[(\[].*", "", unicodedata.normalize("NFKC", name[:100]))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower()))
