"""The show: everything about the house that is data. `livehouse.show` loads it from files."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field

from livehouse.core.numbers import Change, Count, Level, Positive, Rules
from livehouse.core.platform import BUILT_IN, Platform

STATS = ("hunger", "energy", "mood", "stress")  # everyone has these; a mechanic may add more
MAX_HUMANS, MAX_PETS = 4, 2

Room = Literal["living_room", "kitchen", "bedroom", "study", "bathroom", "garden", "outside"]
ROOMS: tuple[Room, ...] = get_args(Room)
Emotion = Literal[
    "neutral", "happy", "excited", "loving", "relaxed", "surprised", "tired", "hungry", "worried", "sad",
    "angry",
]  # fmt: skip
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
_EMOTIONS = frozenset(EMOTIONS)
# How the screen draws someone. A show's own action picks the nearest.
Pose = Literal[
    "stand", "sit", "sleep", "eat", "cook", "type", "sweep", "talk", "read", "bathe", "walk", "play", "pet",
    "music", "watch", "garden", "beg",
]  # fmt: skip

Weather = Literal["clear", "cloudy", "rain", "storm", "snow"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

ClockTime = Annotated[str, Meta(pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$")]
MonthDay = Annotated[str, Meta(pattern=r"^(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$")]
Words = Annotated[str, Meta(min_length=1, max_length=1200)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$")]
Minutes = Annotated[int, Meta(ge=10, le=720)]


def emotion_of(text: str) -> str:
    return text if text in _EMOTIONS else text.lower() if text.lower() in _EMOTIONS else "neutral"


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of all show data: a mistyped field is an error."""


class Text(Entry, frozen=True):
    ja: str
    en: str


class Effects(Entry, frozen=True):
    hunger: Change = 0
    energy: Change = 0
    mood: Change = 0
    stress: Change = 0


NO_EFFECTS = Effects()


class Slot(Entry, frozen=True):
    """From `at` until the next slot, the routine picks among `do`. Repeat an action to favour it."""

    at: ClockTime
    do: Annotated[tuple[str, ...], Meta(min_length=1)]


class Character(Entry, frozen=True):
    """A new one needs only `name` and `persona`: loading fills in the rest."""

    name: Text  # up to 40 characters. It reaches every line, label and prompt.
    persona: Words  # who they are, for the model
    tone: Words  # how they talk, for the model
    bedtime: ClockTime  # such as "22:00"
    wake: ClockTime  # likewise
    # what the mocks do, and the house while the model is away
    routine: Annotated[tuple[Slot, ...], Meta(min_length=1)]
    weekend: tuple[Slot, ...] = ()  # the routine of Saturday and Sunday, if it differs
    aliases: tuple[str, ...] = ()  # other names by which a comment can mention them
    pet: str = ""  # its species. A pet has sounds, and never words.
    looks: str = ""  # whose pictures and voice they use: john, sara, eve, or an id in your own art
    # laid over the palette. tag is their name's, i and j the top, l and v the trousers, r and s the fur.
    colours: dict[str, Colour] = {}
    voicevox_speaker: Count | None = None  # a VOICEVOX style of their own


class Bond(Entry, frozen=True):
    """How two of the cast stand to each other."""

    start: Level | None = None  # its level in a new house
    love: bool = False  # the bond that the screen shows, and that never falls below the floor
    calms: bool = False  # the pet's company lowers the human's stress
    favourite: bool = False  # the human's cuddles lift the pet's mood


class Stat(Entry, frozen=True):
    """A number from 0 to 100 that a mechanic adds to the characters."""

    name: Text
    start: Level = 100
    who: tuple[str, ...] = ("humans", "pets")  # ids will do too


class Action(Entry, frozen=True):
    """`eat`, `sleep`, `rest`, `talk` and `shop` can be changed, but not removed."""

    name: Text  # required. The English one follows "I'm".
    rooms: Annotated[tuple[Room, ...], Meta(min_length=1)] = ("living_room",)  # the first is the usual one
    who: tuple[str, ...] = ("humans",)  # who may choose it. Loading turns "humans" and "pets" into ids.
    minutes: Minutes = 30  # how long it usually lasts
    pose: Pose = "stand"  # how the screen draws it
    emotion: Emotion = "neutral"  # what the routine feels while doing it
    hint: str = ""  # a few words for the model, where the id does not say enough
    once: Effects = NO_EFFECTS  # when it starts. With 50 or more hunger it is a meal.
    each: Effects = NO_EFFECTS  # every cycle, on top of the drift
    wage_lc: Count = 0  # earned every cycle
    needs: str = ""  # the item that unlocks it
    targets: tuple[str, ...] = ()  # its variants, as sit and shake are of tricks
    invites: str = ""  # "partner", "pet", a species or a pet's id
    guest_action: str = ""  # what the invited one does; the same action if empty
    alone_too: bool = False  # whether it can be done when the invited one cannot come
    bond: Annotated[int, Meta(ge=0, le=100)] = 0  # what the pair's relationship gains when it starts

    @property
    def is_meal(self) -> bool:
        return self.once.hunger >= 50


class Item(Entry, frozen=True):
    name: Text  # required, as are price and kind
    price: Annotated[int, Meta(ge=1, le=10_000_000)]  # in LC
    # A consumable is used up, a permanent is owned once and a story is lived once. A performance or an outing
    # can be had again.
    kind: Literal["consumable", "permanent", "story", "performance", "outing"]
    aliases: tuple[str, ...] = ()  # other words that wish for it, in any width, case or kana
    room: Room = "living_room"  # where a permanent stands
    used_in: tuple[str, ...] = ()  # the actions that it improves
    for_dog: bool = False  # a consumable that the pet gets
    species: str = ""  # it is on sale only in a house with such a pet
    bonus: Effects = NO_EFFECTS  # a consumable's once, a permanent's every cycle, any other's for everyone
    season: tuple[MonthDay, MonthDay] | None = None  # when it is on sale, such as ["12-01", "12-25"]
    premise: str = ""  # a story's or an outing's scene, told to the model
    afterwards: str = ""  # what a lived story adds to every later prompt
    on_request: bool = False  # only a tip that names it buys it

    @property
    def is_kept(self) -> bool:
        """Whether there is only ever one, which stays."""
        return self.kind in ("permanent", "story")

    @property
    def is_occasion(self) -> bool:
        """Whether it happens on screen and leaves nothing behind, so that it can be had again."""
        return self.kind in ("performance", "outing")

    @property
    def tier(self) -> int:
        return 1 + sum(self.price >= floor for floor in (1000, 5000, 20_000))


class Happening(Entry, frozen=True):
    """A family event needs everyone awake in one room; a holiday or a visit, the humans awake at home.

    A mishap befalls `who` during an action.
    """

    kind: Literal["family", "mishap", "holiday", "visit"]  # required, as are title and premise
    title: Text  # for the screen
    premise: Words  # for the model. A mishap's scene is authored.
    one_in: Positive = 40  # the chance in each cycle that allows it; a holiday is certain
    rest_days: Count = 3  # before it can happen again
    effects: Effects = NO_EFFECTS  # on everyone, or on a mishap's sufferer
    who: str = ""  # a mishap's sufferer; the first human, if empty
    during: tuple[str, ...] = ()  # the actions in which a mishap can strike
    needs: str = ""  # an item that they must own
    # between which it can happen, such as ["19:00", "22:00"]
    hours: tuple[ClockTime, ClockTime] | None = None
    season: tuple[MonthDay, MonthDay] | None = None  # such as ["04-18", "04-18"] for a birthday
    weekdays: tuple[Weekday, ...] = ()  # any, if empty
    weather: tuple[Weather, ...] = ()  # any, if empty
    love: Change = 0  # what it does to love
    room: Room | None = None  # where its scene is played
    visitor: str = ""  # the picture `visitor.<this>` stands at the gate meanwhile

    @property
    def scene_kind(self) -> Literal["family", "mishap"]:
        return "mishap" if self.kind == "mishap" else "family"


class Rates(Entry, frozen=True):
    dated: str = ""  # when they were looked up
    yen_per: dict[str, Decimal] = {}  # yen for one unit of each ISO currency


class GateLists(Entry, frozen=True):
    """What the gate looks for. A show's lists add to the shipped ones."""

    block: dict[str, tuple[str, ...]] = {}  # reason -> words and phrases
    allow: tuple[str, ...] = ()  # words and phrases that pass, though a block list has them
    bots: tuple[str, ...] = ()  # the names of chat accounts whose comments are ignored


class Show(Entry, frozen=True, dict=True, eq=False):
    characters: dict[str, Character]  # the humans first
    rooms: dict[Room, Text]
    actions: dict[str, Action]
    items: dict[str, Item]  # in catalogue order
    labels: dict[str, Text]  # notices and scene titles
    sounds: dict[str, Text]  # all that a dog can say
    pet_sounds: dict[str, dict[str, Text]] = {}  # the same for other species, and for "other"
    bonds: dict[str, Bond] = {}  # by "one-other". Loading adds every other pair, and puts love first.
    happenings: dict[str, Happening] = {}
    # Authored lines: speaker -> pool -> [ja, en] choices. Those of "anyone" stand in for what one lacks.
    lines: dict[str, dict[str, tuple[tuple[str, str], ...]]] = {}
    # Authored scenes: pool -> choices, each a list of [speaker, ja, en]. A pet's "ja" is a sound's id.
    scenes: dict[str, tuple[tuple[tuple[str, str, str], ...], ...]] = {}
    # Scenes for any cast, whose speakers are "first", "second" and "pet".
    neutral_scenes: dict[str, tuple[tuple[tuple[str, str, str], ...], ...]] = {}
    topics: dict[str, tuple[str, ...]] = {}  # words in a comment -> the pool `reply.<topic>`
    prompts: dict[str, str] = {}
    rates: Rates = Rates()
    gate: GateLists = GateLists()
    rules: Rules = Rules()
    folders: tuple[str, ...] = ()  # where it came from: the shipped folder, then the streamer's
    mechanics: dict[str, dict[str, Any]] = {}  # each mechanic's own data, by its name
    # These two come from the app, and no file sets them.
    platforms: dict[str, Platform] = field(default_factory=lambda: {one.name: one for one in BUILT_IN})
    stats: dict[str, Stat] = {}

    @cached_property
    def humans(self) -> tuple[str, ...]:
        return tuple(who for who, character in self.characters.items() if not character.pet)

    @cached_property
    def pets(self) -> tuple[str, ...]:
        return tuple(who for who, character in self.characters.items() if character.pet)

    @cached_property
    def pairs(self) -> dict[tuple[str, str], str]:
        """The key of the bond between two characters, given in either order. Two pets have none."""
        keys = {(a, b): f"{a}-{b}" for a, b in combinations(self.humans + self.pets, 2) if a in self.humans}
        return keys | {(b, a): key for (a, b), key in keys.items()}

    def named(self, who: Iterable[str]) -> tuple[str, ...]:
        """Ids, with "humans" and "pets" spelt out."""
        groups = {"humans": self.humans, "pets": self.pets}
        return tuple(dict.fromkeys(id for name in who for id in groups.get(name, (name,))))

    def pets_called(self, name: str) -> tuple[str, ...]:
        """The pets that an action's `invites` means."""
        return tuple(who for who in self.pets if name in ("pet", who, self.characters[who].pet))

    def sounds_of(self, pet: str) -> dict[str, Text]:
        species = self.characters[pet].pet
        return self.sounds if species == "dog" else self.pet_sounds.get(species) or self.pet_sounds["other"]

    def stats_of(self, who: str) -> tuple[str, ...]:
        return (*STATS, *(name for name, stat in self.stats.items() if who in stat.who))
