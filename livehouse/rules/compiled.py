"""A show with the tables that are worked out from it once, because every cycle needs them."""

import re
from functools import cache, lru_cache

from livehouse.core.clock import CYCLE_MINUTES, DAY_MINUTES, between, is_weekend, minute_of, minute_of_day
from livehouse.core.said import Said
from livehouse.core.show import GateLists, Show, Slot, Text
from livehouse.rules.bots import account_name
from livehouse.rules.gate import Gate
from livehouse.rules.line_judge import LineJudge
from livehouse.rules.markup import without_emoji_codes, without_markdown
from livehouse.rules.names import HONORIFICS, spoken_name, with_spoken_names
from livehouse.rules.patterns import WordFinder, any_of
from livehouse.rules.templates import filler
from livehouse.rules.text import clean, fold, fold_keeping_kana, is_tidy
from livehouse.rules.wishes import Wishes

GRIEF = "grief"
_FIRST_TOPICS = ("figure_of_speech", GRIEF)  # whatever else a message is about


class CompiledShow:
    def __init__(self, show: Show, gate: Gate) -> None:
        self.show = show
        self.gate = gate
        self.wishes = Wishes(show)
        self.anonymous = show.labels["anonymous"]
        self._stand_ins = {label.ja: label.en for label in (self.anonymous, show.labels["nameless"])}
        self._bots = frozenset(map(account_name, show.gate.bots))
        cast, bonds, pairs = show.characters, show.bonds, show.pairs
        # The other humans, the nearest first.
        self.others = {
            who: tuple(one for key in bonds for one in show.humans if pairs.get((who, one)) == key)
            for who in show.humans
        }
        ties = {who: {b: bonds[key] for (a, b), key in pairs.items() if a == who} for who in cast}
        self.calmed_by = {
            who: [b for b in show.pets if b in ties[who] and ties[who][b].calms] for who in cast
        }
        self.favourites = {
            who: [b for b, bond in ties[who].items() if bond.favourite and who in show.pets] for who in cast
        }
        self.pets_invited = {id: show.pets_called(action.invites) for id, action in show.actions.items()}
        # The rules ask for a dog's sounds. Another species answers with its own of that id, or its first.
        self._sounds = {
            pet: {
                id: Said(text.ja, text.en)
                for id, text in (dict.fromkeys(show.sounds, next(iter(own.values()))) | own).items()
            }
            for pet in show.pets
            if (own := show.sounds_of(pet))
        }
        self.items_used_in = {
            action_id: tuple(id for id, item in show.items.items() if action_id in item.used_in)
            for action_id in show.actions
        }
        self.unlocking_items = frozenset(action.needs for action in show.actions.values())
        self.cheapest_consumable_lc = min(
            (item.price for item in show.items.values() if item.kind == "consumable" and not item.season),
            default=None,
        )
        self._nights = {who: (minute_of(c.bedtime), minute_of(c.wake)) for who, c in cast.items()}
        self._routines = {
            who: (_by_cycle(c.routine), _by_cycle(c.weekend or c.routine)) for who, c in cast.items()
        }
        self._called = {
            fold_keeping_kana(name): who
            for who, c in cast.items()
            for name in (c.name.ja, c.name.en, *c.aliases)
        }
        self._may_mention = WordFinder(map(fold, self._called)).is_in
        self._mention = re.compile(f"(?<![a-zァ-ー]){any_of(self._called)}(?![a-zァ-ヺ])").search
        self._topics: dict[str, tuple[int, str]] = {}  # each word's place in the show, and its topic
        for topic in (*_FIRST_TOPICS, *show.topics):
            for word in show.topics.get(topic, ()):
                self._topics.setdefault(fold(word), (len(self._topics), topic))
        self._topic_words = WordFinder(self._topics)
        self.topic = lru_cache(maxsize=1024)(self._topic)
        # Names come again and again, and so do chat's stock phrases.
        self.screen = lru_cache(maxsize=8192)(self._screen)
        self.authored = LineJudge(self._screen, authored=True)
        self.written = LineJudge(self._screen, authored=False)
        self.address = lru_cache(maxsize=1024)(self._address)
        self.system_prompt = lru_cache(maxsize=8)(self._system_prompt)
        self.prompt = cache(lambda name: filler(show.prompts[name]))
        self.options = lru_cache(maxsize=512)(self._options)

    def _screen(self, text: str, limit: int, what: str = "") -> tuple[str, str | None]:
        """The text as it would air, and why the gate blocks it, if it does."""
        if is_tidy(text) and len(text) <= limit:
            return text, self.gate.check_tidy(text)
        if what == "line":
            text = with_spoken_names(without_markdown(without_emoji_codes(text)))
        elif what in ("comment", "tip_message"):
            text = without_emoji_codes(text)
        shown = clean(text, limit)
        return shown, self.gate.check(shown) if shown else None

    def is_bot(self, name: str) -> bool:
        return account_name(name) in self._bots

    def _topic(self, folded_text: str) -> str:
        """That of the first of the show's words that is in the text."""
        found = self._topic_words.find_all(folded_text)
        return min([self._topics[word] for _, word in found])[1] if found else ""

    def _options(
        self, who: str, owned: frozenset[str], free: tuple[str, ...], barred: tuple[str, ...]
    ) -> tuple[str, ...]:
        """The actions that `who` can start, given who can be invited and whether there can be talk."""
        return tuple(
            action_id
            for action_id, action in self.show.actions.items()
            if who in action.who
            and action_id not in barred
            and (not action.needs or action.needs in owned)
            and (
                not action.invites
                or action.alone_too
                or not {action.invites, action_id, *self.pets_invited[action_id]}.isdisjoint(free)
            )
        )

    def _system_prompt(self, who: str) -> str:
        """For one character or, with "", for the writer of them all."""
        cast, house_rules = self.show.characters, self.prompt("house_rules")().strip()
        if not who:
            roles = "\n".join(f"{id}: {role.persona} {role.tone}" for id, role in cast.items())
            return self.prompt("writer")(house_rules=house_rules, cast=roles).strip()
        role = cast[who]
        return self.prompt("dog" if role.pet else "human")(
            house_rules=house_rules,
            name=f"{role.name.en} ({role.name.ja})",
            species=role.pet,
            persona=role.persona,
            tone=role.tone,
            bedtime=role.bedtime,
            wake=role.wake,
        ).strip()

    def sound(self, pet: str, sound_id: str) -> Said | None:
        return self._sounds[pet].get(sound_id.lower()) if pet in self._sounds else None

    def is_night_for(self, who: str, house_ms: int, early_minutes: int = 0) -> bool:
        bedtime, wake = self._nights[who]
        return between(minute_of_day(house_ms), bedtime - early_minutes, wake)

    def minutes_to_wake(self, who: str, house_ms: int) -> int:
        return (self._nights[who][1] - minute_of_day(house_ms)) % DAY_MINUTES

    def routine(self, who: str, house_ms: int) -> tuple[str, ...]:
        return self._routines[who][is_weekend(house_ms)][minute_of_day(house_ms) // CYCLE_MINUTES]

    def mentioned(self, text: str, folded_text: str) -> str:
        """The first character that a comment names, or "". ライブ does not name イブ, nor さらに サラ."""
        found = self._may_mention(folded_text) and self._mention(fold_keeping_kana(text))
        return self._called[found[0]] if found else ""

    def item_name(self, item_id: str) -> Text:
        """An item that the show no longer has is still owned, and goes by its id."""
        item = self.show.items.get(item_id)
        return item.name if item else Text(item_id.replace("_", " "), item_id.replace("_", " "))

    def called(self, name: str) -> str:
        """A viewer's name as a prompt gives it, so that the model says what can be said."""
        return spoken_name(name) or self.show.labels["nameless"].ja

    def _address(self, *names: str) -> Text:
        """Viewers as they are spoken to."""
        titles, stand_ins = {}, self._stand_ins
        for written in names:
            name = written if written in stand_ins else self.called(written)
            titles[name] = name if name.endswith(HONORIFICS) or name in stand_ins else f"{name}さん"
        *others, last = map(stand_ins.get, titles, titles)
        return Text("、".join(titles.values()), f"{', '.join(others)} and {last}" if others else last)

    def label(self, label_id: str, item_id: str | None = None) -> Text:
        label, item = self.show.labels[label_id], self.item_name(item_id or "")
        return Text(label.ja.format(item=item.ja), label.en.format(item=item.en))


def _by_cycle(slots: tuple[Slot, ...]) -> list[tuple[str, ...]]:
    starts = [(minute_of(slot.at), slot.do) for slot in slots]
    return [
        next((do for start, do in reversed(starts) if start <= minute), slots[-1].do)
        for minute in range(0, DAY_MINUTES, CYCLE_MINUTES)
    ]


@lru_cache(maxsize=8)
def compile_show(show: Show) -> CompiledShow:
    return CompiledShow(show, _gate_for(tuple(show.gate.block.items()), show.gate.allow))


@lru_cache(maxsize=4)
def _gate_for(block: tuple[tuple[str, tuple[str, ...]], ...], allow: tuple[str, ...]) -> Gate:
    """It is most of the work of compiling, and few edits of a show touch its lists."""
    return Gate(GateLists(block=dict(block), allow=allow))
