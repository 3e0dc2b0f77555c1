"""What a column's name suggests. It only ever chooses among the meanings that the cells allow."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache


class Hint(IntEnum):
    """The parts of a clock come first, from the coarsest to the finest."""

    YEAR = 0
    QUARTER = 1
    MONTH = 2
    WEEK = 3
    DAY = 4
    HOUR = 5
    MINUTE = 6
    SECOND = 7
    TIME = 8  # says nothing but when: `timestamp`, `elapsed (s)`
    TIMED = 9  # may say when, or how long: `sample_time`, `reaction_time`
    TICK = 10  # numbers the rows
    ROUND = 11  # numbers the rows, or else the parts of one recording
    TRIAL = 12  # numbers the rows, or else names recordings
    SESSION = 13  # the same, for what holds several trials
    SUBJECT = 14  # who or what was recorded
    ID = 15  # of anything else
    CYCLE = 16  # a part of the calendar that orders nothing
    LABEL = 17
    STATE = 18  # a label, or else a measurement
    NONE = 19


_WHEN = (
    r"t|ts|dt|ds|time\w*|\w*stamp|date\w*|(up|run)time|epoch|elapsed|clock|utc|unix|onset|millis"
    r"|ngày|ngay|giờ|th[ờo]i (gian|điểm|diem)|thoigian|(uhr)?zeit|datum|temps|heure|tiempo"
    r"|fecha|hora|时间|日期"
)
_UNITS = (
    r"s|[mμun]s|(milli|micro|nano)?sec(ond)?s?|min(ute)?s?|h|hours|days|weeks"
    r"|months|years|giây|gio"
)
_FILLERS = r"of|in|day|local|gmt|iso|rel(ative)?|abs(olute)?|gps|system|event|log|obs|đo"
_NUMBERED = r"( ?(id|no|nr|num|number|(full )?name|code|index|idx|key|label|identifier))?"
_NOUNS = {
    Hint.TICK: r"frames?|samples?(?! ?id)|step|row|index|idx|tick|obs(ervation)?"
    r"|record(?! ?id)|packet|scan|tr|bin|window|stt|tt|[ink]|no|nr|num|number|pos(ition)?"
    r"|(chrom )?(start|end|stop)|unnamed 0|index level 0|row names?|order",
    Hint.ROUND: r"rep(etition)?|lap|cycle|round|attempt|period|iter(ation)?|set|stride|beat|lần",
    Hint.TRIAL: r"trial|take|epoch|sweep|visit|wave|seq(uence)?",
    Hint.SESSION: r"sess(ion)?|run|recording|utterance|episode|track|trip|traj(ectory)?|series"
    r"|block|exp(eriment)?|file|batch|lot|game|match|flight|burst|deployment|chr(om(osome)?)?"
    r"|stay|admission|encounter|phiên|lô",
    Hint.SUBJECT: r"u?subj(ect)?|user|person|participant|volunteer|patient|student|learner|customer"
    r"|player|athlete|speaker|individual( local)?|animal|bird|mouse|rat|tag|collar|device|sensor"
    r"|machine|engine|unit|meter|node|host|vehicle|station|site|store|city|country|ticker"
    r"|account|mote|driver|room|asset|mrn|pt(?=.)|([psu]|record ?|sample ?)?id"
    r"|bệnh nhân|benh nhan|bn|học sinh|sinh viên|hs|sv|trạm|tram|máy|thiết bị|cảm biến|ck",
}
_PATTERNS = {
    Hint.YEAR: r"(fiscal )?(year|yr|yy(yy)?)|season|năm|nam|jahr|année|año",
    Hint.QUARTER: r"quarter|qtr|quý|quy",
    Hint.MONTH: r"month( of year| name| no| num(ber)?)?|mo|mnth|tháng|thang|monat|mois|mes",
    Hint.WEEK: r"(iso |epi )?week( ?of ?year| no| num(ber)?)?|wk|tuần|tuan",
    Hint.DAY: r"(study |julian )?day( ?of ?(month|year)| no| num(ber)?)?|doy|dd|dy|ngày"
    r"|ngay|jour|día",
    Hint.HOUR: r"hour( ?of ?day)?|hh|hr|giờ|stunde",
    Hint.MINUTE: r"minute|min|phút",
    Hint.SECOND: r"second|sec|giây",
    Hint.CYCLE: r"week ?day|day ?of ?week|dow|day name|thứ|shift|meal|ca|buổi",
    Hint.TIME: rf"(?!epoch$)(({_FILLERS}) )*({_WHEN}|{_UNITS})( ({_WHEN}|{_UNITS}|{_FILLERS}))*",
    **{hint: rf"(mã |ma |id )?({nouns}){_NUMBERED}" for hint, nouns in _NOUNS.items()},
    Hint.LABEL: r".*(label|class|truth)( \w+)?|y true|nhãn",
    Hint.STATE: r"((true|hidden|decoded|sleep) ?)?(state|target|category|regime|activity"
    rf"|trạng thái)( true| encoded|{_NUMBERED})",
    Hint.ID: r"(.* )?(id|u?uid|identifier|serial)|name|(id|mã|ma) .*",
    Hint.TIMED: rf"(.* )?({_WHEN}|day|week|month|year)( .*)?|.* ({_UNITS}|at)|created|updated",
}
_IDENTIFIER = re.compile(r".*(id|identifier|code|serial|name|no|nr|number|key)|(id|mã|ma) .*")
# `speed_ms` and `temp_min` end as a time does.
_RATE = re.compile(r"\b(per|speed|vel(ocity)?|km|temp(erature)?|rate)\b")


@lru_cache(maxsize=4096)
def hint_of(name: str) -> Hint:
    words = words_of(name)
    if name == "MM":  # In lower case it is minutes, or millimetres.
        return Hint.MONTH
    if "°" in name or _RATE.search(words):
        return Hint.NONE
    found = next((hint for hint, form in _PATTERNS.items() if re.fullmatch(form, words)), None)
    if found is None and re.search(rf"[(\[]({_UNITS})[)\]]$", name):
        return Hint.TIMED
    return Hint.NONE if found is None else found


def says(name: str, pattern: str) -> bool:
    """Whether one of the name's words matches."""
    return re.search(rf"\b({pattern})\b", words_of(name)) is not None


def says_identifier(name: str) -> bool:
    """`patient_id` does, where `patient` might be a count."""
    return _IDENTIFIER.fullmatch(words_of(name)) is not None


def words_of(name: str) -> str:
    """`Time (s)` is `time`, and `subjectID` is `subject id`."""
    name = re.sub(r"(?<=\S)\s*[(\[].*", "", unicodedata.normalize("NFKC", name[:100]))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower()))
