"""Random names, labels and titles, and the forms that text takes."""

import re
import string

from training.generator.dice import Dice


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


QUANTITIES = _list(
    """Accuracy|Test accuracy|Loss|Training loss|Validation error|Reward|Average return|Regret|MSE|RMSE|F1 score|AUC|
    Precision|Recall|Perplexity|Runtime|Throughput|Latency|Speedup|Success rate|Objective value|Relative error|Score|
    Body weight|Tumor volume|Cell viability|Relative expression|Fold change|Absorbance|Intensity|Concentration|Yield|
    Glucose|Heart rate|Prevalence|Incidence|Number of cases|Frequency|Density|Probability|Current|Voltage|Stress|
    Temperature|Pressure|Velocity|Efficiency|Amplitude|Biomass|Activity|mRNA level|OD_{600}|CO_{2} flux|log_{10} CFU|
    Collagen III|IL-6|TNF-α|ΔF/F_{0}|η_{g}|σ_{max}|R^{2}|V_{m}|Ca^{2+} influx|λ_{eff}|Cost|Power|Coverage|Response"""
)
CAUSES = _list(
    """Time|Time|Epoch|Epochs|Iteration|Iterations|Steps|Training steps|Episodes|Number of samples|Sample size|Rounds|
    Dimension|Batch size|Parameters|Tokens|Noise level|Threshold|Dose|Age|Days after treatment|Weeks|Distance|Depth|
    Wavelength|Frequency|Temperature|Strain|Concentration|pH|Position|Angle|Number of nodes|k|n|t|x|λ|ε|α|T_{c}|N_{s}"""
)
UNITS = _list(
    """%|%|%|s|ms|min|h|days|years|mm|cm|μm|nm|kg|g|mg/kg|ng/mL|μM|mM|°C|K|Hz|mV|mA|MPa|dB|a.u.|GB|m^{2}/s|mm^{3}|
    day^{-1}|g L^{-1}|cm^{-1}|mg/dL|% of control|kg ha^{-1}|μmol m^{-2} s^{-1}"""
)
GROUPS = [
    _list(text)
    for text in (
        "Ours|Baseline|Random|Oracle|SGD|Adam|PPO|SAC|DQN|Greedy|UCB|FedAvg|Lasso|SVM|k-NN|MLP|GP|ERM|Proposed|Exact",
        "ResNet-50|VGG-16|ViT-B/16|BERT|LSTM|Transformer|GPT-2|CNN|GRU|XGBoost|Random forest|U-Net|GCN|VAE",
        "Control|Vehicle|Sham|Placebo|Treated|LPS|DMSO|Saline|Low dose|High dose|Untreated|Combination|PBS|siRNA",
        "WT|KO|Het|Mutant|Rescue|Wild type|p53^{-/-}|Cre^{+}|ΔN|shCtrl|OE|Mock|GFP",
        "USA|China|India|Brazil|Germany|France|Japan|Kenya|Canada|Mexico|Italy|Spain|United Kingdom|South Africa",
        "Liver|Kidney|Heart|Lung|Brain|Spleen|Muscle|Skin|Blood|Colon|Cortex|Plasma|Bone marrow|Tumor",
        "Observed|Predicted|Theory|Simulation|Experiment|Model|Data|Measured|Upper bound|Train|Test|Validation",
        "Male|Female|Total|Urban|Rural|Young|Old|Children|Adults|Smokers|Non-smokers|Healthy|Patients",
        "with attention|w/o pretraining|Not using FS|Full model|No dropout|fine-tuned|zero-shot|from scratch|frozen",
        "CO_{2}|N_{2}O|CH_{4}|H_{2}O|TiO_{2}|Fe^{3+}|NO_{3}^{-}|Na^{+}|ZnO|O_{2}|NH_{3}|SiO_{2}",
    )
]
ORDERED = [
    _list(text)
    for text in (
        "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec",
        "I|II|III|IV|V|VI|VII|VIII|IX|X|XI|XII",
        "A|B|C|D|E|F|G|H|J|K|L|M",
        "<20|20-29|30-39|40-49|50-59|60-69|70-79|80-89|90+",
        "Baseline|Day 1|Day 3|Day 7|Day 14|Day 21|Day 28|Day 56",
        "125M|350M|760M|1.3B|2.7B|6.7B|13B|30B|70B|175B",
    )
]
CODES = [text.split() for text in _list("0 1 2 3 4 5 6 7|1 2 3 4 5 6 7 8|0.5 1 2 4 8 16|4 6 8|F M U|No Yes NA|a b c d")]
PATTERNS = _list(
    """n = #|k=#|α = #|λ=#|σ = #|ε = #|T = # K|# mg/kg|# μM|#%|# h|d=#|lr #|# layers|β_{1} = #|N_{t}=#|# °C"""
)
QUALIFIERS = ("", " (ours)", " with replay", " without noise", ", first visit", " after 24 h", " (95% CI)", " only")
COUNTED = _list("Group #|Model #|Site #|Run #|Case #|Series#|S#|Exp. #|Cluster #|Patient #|Q#|Type #")
HEADINGS = _list("Method|Model|Group|Treatment|Condition|Algorithm|Genotype|Dataset|variable|Strata|Region|Type")
REMARKS = _list("p < 0.001|P = 0.03|R^{2} = 0.94|r = 0.71|n = 24|threshold|chance|onset|peak|optimum|LOD|y = 1.2x + 3")
TITLES = _list("CIFAR-10|MNIST|ImageNet|HalfCheetah-v2|Synthetic data|HeLa cells|Cohort 2|Week 12|All patients|Summer")
_DIGITS = "0123456789+-−"
_SCRIPT = re.compile(r"([_^])\{([^}]*)\}")


def runs(text: str) -> list[tuple[str, str]]:
    """Pieces of text, each after "_", "^" or ""."""
    return [
        (shift, script or level)
        for shift, script, level in re.findall(_SCRIPT.pattern + r"|((?:(?![_^]\{)(?s:.))+)", text)
    ]


def written(text: str) -> str:
    """The form that plotlift writes: η_g, m^2/s."""
    return _SCRIPT.sub(r"\1\2", text).replace("\n", " ")


def typed(text: str) -> str:
    """For a program that sets no scripts: as Unicode's raised and lowered digits, or else in the written form."""

    def script(found: re.Match) -> str:
        if set(found[2]) <= set(_DIGITS):
            return found[2].translate(str.maketrans(_DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻" if found[1] == "^" else "₀₁₂₃₄₅₆₇₈₉₊₋₋"))
        return found[1] + found[2]

    return _SCRIPT.sub(script, text)


def bare(text: str) -> str:
    return _SCRIPT.sub(r"\2", text)


def wrapped(text: str) -> str:
    """On two lines, if it has a space."""
    spaces = [found.start() for found in re.finditer(" ", text)]
    at = min(spaces, key=lambda at: abs(at - len(text) / 2), default=None)
    return text if at is None else f"{text[:at]}\n{text[at + 1 :]}"


def made_up(dice: Dice) -> str:
    if dice.chance(0.5):
        letters = "".join(dice.some(string.ascii_uppercase, dice.whole(2, 4)))
        return letters + dice.pick(["", "", "", f"-{dice.whole(1, 99)}", str(dice.whole(1, 9)), "+", "-Net"])
    syllables = [dice.pick("bcdfghklmnprstvz") + dice.pick("aeiou") for _ in range(dice.whole(2, 4))]
    return ("".join(syllables) + dice.pick(["", "n", "l", "x", "r"])).title()


def names(dice: Dice, count: int) -> list[str]:
    """All different."""
    form = dice.pick({"group": 5, "pattern": 2, "counted": 1, "ordered": 1, "codes": 1, "made up": 2})
    if form == "pattern":
        unit, pattern = dice.pick([1, 1, 1, 10, 0.1, 0.01]), dice.pick(PATTERNS)
        steps = dice.pick([range(1, 99), range(0, 999, 5), [2**i for i in range(14)]])
        found = [pattern.replace("#", f"{step * unit:g}") for step in steps]
    elif form == "counted":
        found = [pattern.replace("#", str(i + 1)) for pattern in [dice.pick(COUNTED)] for i in range(count)]
    elif form in ("ordered", "codes"):
        found = dice.pick(ORDERED if form == "ordered" else CODES)
    else:
        group = dice.pick(GROUPS)
        found = dice.some(group, len(group)) if form == "group" else []
    found = found[:count]
    while len(found) < count:
        found = list(dict.fromkeys([*found, made_up(dice)]))
    if form in ("group", "made up") and dice.chance(0.12):
        found = [f"{name} {dice.pick([f'(n = {dice.whole(5, 300)})', '+ ' + made_up(dice)])}" for name in found]
    elif form == "group" and dice.chance(0.1):
        found = [name + dice.pick(QUALIFIERS) for name in found]
    return found


def axis_label(dice: Dice, stock: list[str]) -> str:
    text = dice.pick(stock) if dice.chance(0.9) else f"{made_up(dice)} {dice.pick(['level', 'index', 'ratio'])}"
    return text + dice.pick({"": 6, " (#)": 4, " [#]": 0.6, ", #": 0.3}).replace("#", dice.pick(UNITS))


def title(dice: Dice) -> str:
    forms = (dice.pick(TITLES), made_up(dice), f"{dice.pick(QUANTITIES)} vs. {dice.pick(CAUSES)}")
    return dice.pick(forms) + dice.pick({"": 4, ", " + dice.pick(PATTERNS).replace("#", str(dice.whole(1, 50))): 1})
