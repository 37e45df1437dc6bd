"""What they remember, and what a prompt is told"""

import re
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.inputs import Comment
from livehouse.core.records import Memory
from livehouse.rules.memory import CAPACITY, terms
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, written_in
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.lexicon import stem
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.grammar.rewording import Topic
from pytest_livehouse.meanings.facts import states
from pytest_livehouse.steps import comments

_NONE_NOTED = "none. The model notes what is worth keeping, and a mock notes only news and long comments."
_MOST_FORCED = 2000


def _words_of(context: ScenarioContext, topic: Topic) -> list[str]:
    """Those that a viewer has used, and any that the grammar does not know."""
    written = " ".join(written_in(one) for one in context.sent)
    words = [*map(stem, map(str.lower, topic.strange)), *sorted(terms(topic.text) & terms(written))]
    if not words:
        raise BadInput(f"no viewer has written of {topic}. Give the words in quotation marks.")
    return words


@checks(
    "~remember text|item|topic|comment|words|promise [who viewer comment words promise say stay text own];"
    "~viewer remember [who tip thing send someone stay house]; ~remember it [who]",
    "Sara remembers that Mika's cat is called Mochi",
    "サラは「もち」を覚えている",
)
def remembers(
    context: ScenarioContext,
    viewer: str = "",
    text: str = "",
    item: str = "",
    topic: Topic | None = None,
    people: Any = (),
    **what: Any,
) -> None:
    """It is among the household's long-term memories, in the same words."""
    context.await_replies()
    if what.keys() & {"comment", "words", "say"} and not (text or topic or "promise" in what):
        viewer = viewer or SAME_VIEWER
        sender = context.latest_from(viewer).viewer_key
        said = (written_in(one) for one in context.sent if one.viewer_key == sender)
        text = next(filter(None, said), "")
    viewer = viewer or SAME_VIEWER * ("it" in what)
    key = viewer and context.latest_from(viewer).viewer_key
    wanted = [context.factory.show.items[item].name.en] if item else [text]
    wanted += _words_of(context, topic) if topic else ["promised"] * ("promise" in what)
    if "promise" in what and len(people) == 1:  # what one of them promised is theirs to keep
        wanted.append(f"{context.name_of(people[0])} promised")
    held = [one.text for one in context.house.driver.engine.memories if key in ("", one.viewer_key)]
    found = [one for one in held if all(mentions(one, [word]) for word in wanted)]
    for name in topic.viewers if topic else ():  # what Mika told of herself is not so of Ken
        theirs = context.latest_from(name).viewer_key
        own = [one.text for one in context.house.driver.engine.memories if one.viewer_key == theirs]
        found = [one for one in found if one in own or mentions(one, [name])]
    found = [one for one in found if not topic or states(one, topic)]
    expect(found, f"a memory of {text or item or topic or 'them'}", listed(found or held, _NONE_NOTED))


@checks(
    "remember bound|target [who own stay worth house become]",
    "they keep at most 300 memories",
    "記憶は300件以下である",
)
def memories_number(
    context: ScenarioContext, bound: Bound | None = None, target: Bound | None = None
) -> None:
    context.await_replies()
    expect_within(next(filter(None, (bound, target))), len([*context.house.driver.engine.memories]))


@sets("remember bound|level [who own level]", "they already have 300 memories", "記憶が300件ある")
def fill_memory(
    context: ScenarioContext, bound: Bound | None = None, people: Any = (), level: str = ""
) -> None:
    """Forces them: trifles, of the least importance."""
    engine, world = context.house.driver.engine, context.world
    count = bound.exact if bound else CAPACITY
    if count > _MOST_FORCED:
        raise BadInput(f"at most {_MOST_FORCED:,} memories can be forced")
    for _ in range(count - len([*engine.memories])):
        world.memories_made += 1
        text = f"Trifle {world.memories_made}."
        memory = Memory(world.memories_made, world.cycle_house_ms, 1, text, text, None)
        engine.store.save_memory(memory)
        if forgotten := engine.memories.add(memory):
            engine.store.delete_memory(forgotten)


@does(
    "remember fresh|trend|bound|again [who fresh trend bound again thing event open]",
    "they make one more memory",
    "新しい記憶が1件増える",
)
def new_memory(
    context: ScenarioContext, bound: Bound | None = None, people: Any = (), trend: str = ""
) -> None:
    """A viewer tells them some news."""
    for _ in range(bound.exact if bound else 1):
        news = f"I passed exam number {len(context.sent)} today, and I am very happy about it!"
        comments.comments(context, STRANGER, news)
        context.house.wait(15)


@does("promise [who viewer text topic item action]", "Sara promised Mika to bake", "サラがみかに約束した")
def promises(context: ScenarioContext, who: str = "", viewer: str = STRANGER, **what: Any) -> None:
    """The viewer asks for it, and the model notes the promise."""
    show = context.factory.show
    names = [show.actions[what["action"]].name.en] if "action" in what else []
    names += [show.items[what["item"]].name.en] if "item" in what else []
    words = str(what.get("text") or what.get("topic") or " ".join(names) or "something special tomorrow")
    context.script.then("talk", notes=[{"about": "c1", "kind": "promised", "text": words}])
    comments.comments(context, viewer, f"{context.name_of(who or show.humans[0])}, will you promise? {words}")
    context.await_replies()


def _prompts(context: ScenarioContext, who: str = "", kind: str = "") -> list[str]:
    context.await_replies()
    if not context.requests() and not context.setting_up:
        context.house.run_cycles()
    asked = [
        one
        for one in context.requests()
        if kind in ("", one.kind) and (not who or one.character in ("", who))
    ]
    if not asked:
        raise BadInput("the model has not been asked since the latest When")
    return [one.prompt for one in asked]


@checks(
    "prompt text|item|topic|remember|viewer|promise|comment [who say own contain text item topic remember "
    "viewer "
    "promise comment llm send reply thank]",
    "the prompt recalls her cat",
    "プロンプトに「もち」が含まれる",
)
def prompt_has(
    context: ScenarioContext,
    who: str = "",
    text: str = "",
    item: str = "",
    topic: Topic | None = None,
    **what: Any,
) -> None:
    """Some prompt since the latest When. A memory is one that is kept, and not what was just written."""
    wanted = [text, context.factory.show.items[item].name.en if item else ""]
    wanted += _words_of(context, topic) if topic else []
    key = context.latest_from(what["viewer"]).viewer_key if "viewer" in what else None
    prompts = _prompts(context, who, "thanks" if "thank" in what else "talk" if "reply" in what else "")
    if what.keys() & {"remember", "promise"}:
        held = [one.text for one in context.house.driver.engine.memories if key in (None, one.viewer_key)]
        held = [one for one in held if "promise" not in what or "promised" in one]
        found = [one for one in held if any(one in prompt for prompt in prompts)]
    else:
        if "comment" in what:
            wanted += [
                one.text for one in context.sent if isinstance(one, Comment) and key in (None, one.viewer_key)
            ][:1]
        elif key:
            wanted.append(context.latest_from(what["viewer"]).username)
        found = prompts
    found = [one for one in found if all(mentions(one, [word]) for word in wanted)]
    expect(
        found,
        f"a prompt with {listed(filter(None, wanted), 'that')}",
        f"{len(found)} of {len(prompts)} have it",
    )


@checks(
    "act|episode bound prompt|recent|last|remember [prompt who recent own say contain last remember "
    "llm send episode]; "
    "prompt episode [who recent own say contain last]",
    "the prompt has her last 5 actions",
    "プロンプトに直近5件の行動が含まれる",
)
def prompt_lists(
    context: ScenarioContext, bound: Bound | None = None, who: str = "", episode: bool = False
) -> None:
    """In the latest prompt for a decision. Of episodes, it counts those that the summary stands for."""
    label = "Lately" if episode else "Last actions"
    row = re.search(rf"(?m)^{label}: (.*)", _prompts(context, who, "decision")[-1])
    parts = [part for part in (row[1] if row else "").split(", ") if part and part != "none"]
    count = sum(int(part.partition("×")[2] or 1) for part in parts)
    expect_within(bound or Bound(1, float("inf"), "some"), count, label)
