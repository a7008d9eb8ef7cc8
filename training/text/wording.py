"""Random texts of the kinds that charts print. `^{...}` is raised, `_{...}` lowered and `*{...}` in italics."""

import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from numpy.random import Generator

from training.layout.sketches.wording import WORDS

T = TypeVar("T")

DICTIONARY = Path("/usr/share/dict/words")  # Debian's wamerican
GREEK = "αβγδεηθκλμνπρστφχψωΔΩ"
UNIT_NAMES = (
    "% % % s s ms h min d days years m cm mm nm μm km g kg mg μg ng mL ml L l μL μl dl mol mmol M mM μM nM K °C ° Hz "
    "kHz V mV eV GeV A mA W J kJ Pa MPa N dB ppm a.u. log GB MB FLOPs tokens bits USD n SD CI IU U rpm"
)
USUAL_WORDS = (
    "the of and in for to per by at on vs. vs with all All log ln lr Loss loss Time Rate Step Steps Epoch Size Number "
    "Value Score Error Relative Initial Final Index Input Iteration Level Validation Training Frequency Age Year Model "
    "Control Concentration Temperature Probability Total Small Large Full Llama LLM AI IL ID II III IV Al Cl pH "
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
)
UNITS, USUAL = UNIT_NAMES.split(), USUAL_WORDS.split()
SIGNS = ("=", "=", "=", "=", "<", ">", "≤", "≥", "+", "+", "±", "×", "/", "&", "–", "-", "~", "·", ":")
FORMS = ("{}",) * 40 + ("({})",) * 4 + ("{},", "{},", "{}:", "{}.", "[{}]", "({}", "{})", "{}'s", "#{}", "{}*", "{}+")
# Ink that the quick reader must leave to the large one.
MARKERS = "●●○○■□▲△▼▽◆◇★☆✚✕◀▶━—"
RARE = "∈∞→←↑↓√‰†‡≈≠∼∆∑∂∇ℓ€£¥§Åξζ⟨⟩ΦΘΛΣΨΓ′″•"
VARIANTS = "aáàâäãå cçč eéèêëě iíîï nñń oóôöõø sšśß uúüù zžż AÅÄÁ EÉ OÖØ UÜ"
ACCENTED = {each[0]: each[1:] for each in VARIANTS.split()}
SCRIPTS = (0x410, 0x450), (0x4E00, 0x9FA0), (0x3041, 0x3094), (0x30A1, 0x30F5), (0x3B1, 0x3CA), (0xAC00, 0xD7A0)


def pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.random() * len(choices))]


def _jumble(rng: Generator, letters: str, most: int) -> str:
    return "".join(pick(rng, letters) for _ in range(rng.integers(1, most + 1)))


@cache
def _dictionary() -> list[str]:
    return [word for word in DICTIONARY.read_text("utf-8").split() if "'" not in word]


def number(rng: Generator) -> str:
    digits = _jumble(rng, string.digits, pick(rng, (1, 2, 2, 3, 4))).lstrip("0") or "0"
    kind = rng.random()
    if kind < 0.38:
        whole = pick(rng, ("0",) * 8 + (digits[:1],) * 5 + (digits[:2],) * 4 + (digits, ""))
        digits = whole + pick(rng, "." * 15 + ",·"[rng.random() < 0.2]) + _jumble(rng, "0005" + string.digits, 3)
    elif kind < 0.55 and digits != "0":
        digits = digits[:2] + pick(rng, ("0", "0", "0", "00", "00", "000", "0000", "00000", ",000", "0,000", " 000"))
    elif kind < 0.58:
        digits = f"{int(rng.integers(1000, 10 ** rng.integers(4, 8))):,}"
    return pick(rng, ("",) * 30 + ("−", "−", "-", "-", "–")) + digits


def _exponent(rng: Generator) -> str:
    return pick(rng, ("", "", "", "−", "-")) + str(rng.integers(pick(rng, (10, 10, 10, 26))))


def _tick(rng: Generator) -> str:
    kind, value = rng.random(), number(rng)
    if kind < 0.64:
        return value
    if kind < 0.75:
        return pick(
            rng, ("{}%", "{}%", "{} %", "{}k", "{}K", "{}M", "{}B", "{}T", "${}", "{}$", "{}x", "{}×", "+{}")
        ).format(value)
    if kind < 0.86:
        base = pick(rng, ("10",) * 8 + ("2", value[:3] + "×10", value[:1] + " × 10", value[:3] + "x10", "×10"))
        return base + pick(rng, ("^{%s}", "^{%s}", " %s ")) % (_exponent(rng) + pick(rng, ("",) * 12 + (".5",)))
    if kind < 0.9:
        sign = pick(rng, ("", "-", "−", "+", "-0", "+0"))
        return pick(rng, ("1", value[:3])) + pick(rng, "eeE") + sign + str(rng.integers(20))
    if kind < 0.95:
        return pick(rng, "--–//:").join(
            f"{rng.integers(pick(rng, (13, 100, 2030))):02}" for _ in range(rng.integers(2, 4))
        )
    return pick(rng, ("{} –", "{}–", "– {}", "<{}", ">{}", "≥{}", "({})", "{}+")).format(value)


def _symbol(rng: Generator) -> str:
    letter = pick(rng, GREEK if rng.random() < 0.35 else string.ascii_letters)
    script = pick(rng, (str(rng.integers(10)), _jumble(rng, string.ascii_letters, 2), pick(rng, USUAL)[:3]))
    return pick(rng, ("%s", "*{%s}")) % letter + pick(rng, ("", "", "", f"_{{{script}}}", f"^{{{script}}}"))


def _unit(rng: Generator) -> str:
    joints = (
        "",
        "",
        "/" + pick(rng, UNITS),
        pick(rng, "  ·") + pick(rng, UNITS) + "^{−1}",
        "^{2}",
        f"/{pick(rng, UNITS)}^{{3}}",
    )
    return pick(rng, ("{}", "({})", "({})", "[{}]")).format(pick(rng, UNITS) + pick(rng, joints))


def _plain_word(rng: Generator) -> str:
    if rng.random() < 0.35:
        return pick(rng, pick(rng, (WORDS, USUAL)))
    word = pick(rng, _dictionary())[: pick(rng, (30, 30, 30, 30, 5, 4, 3))]
    return pick(rng, (word,) * 5 + (word.title(),) * 5 + (word.upper(), word[:4].title() + pick(rng, USUAL).title()))


def _word(rng: Generator) -> str:
    kind = rng.random()
    if kind < 0.5:
        return _plain_word(rng)
    if kind < 0.62:
        return _jumble(rng, string.ascii_uppercase, 5)
    if kind < 0.69:
        return "".join(
            _jumble(rng, pick(rng, (string.ascii_uppercase, string.ascii_lowercase, string.digits)), 3) for _ in "ab"
        )
    if kind < 0.7:
        return _jumble(rng, string.printable[:94] + RARE, 4).replace("{", "(").replace("}", ")")
    return pick(rng, (number, number, number, _tick, _symbol, _symbol, _unit, _unit))(rng).strip()


def _phrase(rng: Generator) -> str:
    text = pick(rng, FORMS).format(_word(rng))
    for _ in range(pick(rng, (0, 0, 1, 1, 1, 2, 2, 3))):
        sign = pick(rng, SIGNS)
        text += pick(rng, (" ",) * 16 + ("-", "-", "-", "_", "", sign, sign, f" {sign} ", f" {sign} "))
        text += pick(rng, FORMS).format(_word(rng))
    return text


def wording(rng: Generator) -> str:
    kind = rng.random()
    if kind < 0.3:
        return _tick(rng).strip()
    if kind < 0.5:
        return " ".join(_plain_word(rng) for _ in range(rng.integers(1, 5)))
    if kind < 0.91:
        return _phrase(rng)
    if kind < 0.94:
        return "".join(pick(rng, ACCENTED[c]) if c in ACCENTED and rng.random() < 0.3 else c for c in _phrase(rng))
    if kind < 0.98:
        odd, text = pick(rng, MARKERS + RARE), pick(rng, (_phrase, _tick, _symbol))(rng).strip()
        return pick(rng, (odd, odd * 3, f"{odd} {text}", f"–{odd}– {text}", odd + text, text + odd, f"{text} {odd} 1"))
    script = pick(rng, SCRIPTS)
    return "".join(chr(rng.integers(*script)) for _ in range(rng.integers(1, 8))) + pick(rng, ("", " " + _unit(rng)))
