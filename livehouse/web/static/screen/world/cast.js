// The cast: which pose and face each shows at this moment, and the feelings that float up.

import { stamp } from "../sprites.js";
import { Actor } from "./actor.js";
import { pixelOf } from "./bitmap.js";
import { between } from "./particles.js";
import { Places } from "./places.js";

const FRAMES_A_SECOND = {
  walk: 7,
  run: 8,
  climb: 6,
  type: 5,
  sweep: 4,
  cheer: 4,
  wave: 4,
  argue: 4,
  game: 4,
  sleep: 0.7,
  tucked_in: 0.7,
  stand: 1.3,
  sit: 1.2,
  read: 0.9,
  read_seated: 0.8,
  lounge: 0.9,
  watch: 1,
  bathe: 0.8,
  sulk: 1,
};
const OPEN_EYED = ["neutral", "excited", "hungry", "worried", "surprised"];
const SIGN_OF_POSE = { music: "note", piano: "note", bathe: "steam", sweep: "dust", pet: "heart" };
const SIGN_OF_EMOTION = {
  loving: "heart",
  angry: "anger",
  worried: "sweat",
  sad: "sweat",
  surprised: "surprise",
  excited: "sparkle",
  hungry: "hunger",
  happy: "note",
};
const ABOVE_BUBBLE_PX = 13;
const SPEECH_MS = 2600;
// Long enough for a solemn tip's banner and its thanks.
const HUSH_MS = 45_000;
const MERRY = ["happy", "excited"];
const GRAVE = ["worried", "sad"];
const LEAD = pixelOf([187, 69, 69]);
// From an actor's feet to the far end of a lead.
const REACH_PX = 64;

export class Cast {
  constructor(plan, sprites, props, particles) {
    Object.assign(this, { plan, sprites, particles, actors: [], places: new Places(plan, props) });
    Object.assign(this, { line: null, scene: null, cheerUntilMs: 0, hushUntilMs: 0 });
  }

  // Whoever is already on stage stays where they are.
  setRoles(roles) {
    this.actors = Object.entries(roles).map(([id, { pet }], number) => {
      const actor = this.get(id) ?? Object.assign(new Actor(id, this.plan), { signS: between(0, 2) });
      return Object.assign(actor, { number, isPet: Boolean(pet), looks: this.sprites.looksOf(id) });
    });
    this.places.actors = this.actors;
  }

  get(id) {
    return this.actors.find((actor) => actor.id === id);
  }

  direct(state, actions, withinS) {
    this.state = state;
    if (state.quarrel.length) this.places.quarrel = state.quarrel;
    const goals = this.places.assign(state.characters, actions, this.scene);
    for (const actor of this.actors) actor.send(goals[actor.id], withinS);
    this.noteSleepers();
  }

  // Someone who is still on the way to bed is not yet drawn asleep.
  noteSleepers() {
    for (const actor of this.actors) actor.asleep = this.state.characters[actor.id].asleep && actor.settled;
  }

  speak(line) {
    this.line = line;
    this.speechEndsMs = performance.now() + SPEECH_MS;
  }

  hush() {
    this.hushUntilMs = performance.now() + HUSH_MS;
  }

  get isHushed() {
    return performance.now() < this.hushUntilMs;
  }

  leaderOf(actor) {
    const { trails, ride } = actor.goal;
    const first = trails ? this.get(trails) : ride && this.actors.find((other) => other.goal.ride === ride);
    return first && first !== actor ? first : null;
  }

  update(stepS) {
    for (const actor of this.actors) {
      if (this.isStoppedByTip(actor)) actor.moving = false;
      else actor.update(stepS, this.leaderOf(actor));
      actor.signS -= stepS;
      if (actor.signS < 0 && actor.settled && (actor.asleep || !this.isHushed)) this.giveSign(actor);
    }
    this.noteSleepers();
  }

  giveSign(actor) {
    const { item_id: itemId } = this.state.characters[actor.id];
    const ofPose = actor.asleep ? "zzz" : (actor.goal.sign ?? SIGN_OF_POSE[actor.goal.pose]);
    const sign = ofPose ?? SIGN_OF_EMOTION[this.emotionOf(actor)];
    const isUsingUp = itemId && !this.places.props.find(itemId) && Math.random() < 0.5;
    const x = actor.x + actor.face * 10;
    if (isUsingUp) this.particles.float(this.sprites.itemName(itemId), x, this.headTop(actor));
    else if (sign) this.particles.float(`fx.${sign}`, x, sign === "dust" ? actor.y : this.headTop(actor) + 5);
    actor.signS = ofPose || this.scene ? between(1.2, 2) : between(4, 8);
  }

  // Someone pottering about stops to thank or cheer, and then goes on.
  isStoppedByTip(actor) {
    const isTakenUp = this.isThanking(actor) || this.isConsoling(actor) || this.isCheering(actor);
    return actor.settled && !actor.goal.ride && isTakenUp;
  }

  isThanking(actor) {
    return this.line?.kind === "thanks" && this.line.character === actor.id;
  }

  // Whoever consoles a tipper keeps still, as do those who were romping about.
  isConsoling(actor) {
    const isGrave = this.line?.kind === "thanks" && GRAVE.includes(this.line.emotion);
    return isGrave && (this.isThanking(actor) || Boolean(actor.goal.roam));
  }

  isCheering(actor) {
    return performance.now() < this.cheerUntilMs && !actor.asleep && !this.isConsoling(actor);
  }

  emotionOf(actor) {
    const line = this.line?.character === actor.id ? this.line : null;
    if (actor.asleep) return line && line.kind !== "sleep_talk" ? "tired" : "asleep";
    if (line && line.emotion !== "neutral") return line.emotion;
    if (this.isCheering(actor)) return "excited";
    const emotion = actor.goal.emotion ?? this.state.characters[actor.id].emotion;
    return this.isHushed && MERRY.includes(emotion) ? "neutral" : emotion;
  }

  poseOf(actor) {
    const { pose, speaking, stay } = actor.goal;
    const { isPet } = actor;
    const isSpeaking = this.line?.character === actor.id;
    if (!actor.settled) return actor.climbing && !isPet ? "climb" : "walk";
    if (stay || actor.asleep) return pose;
    if (actor.move) return actor.move.pose;
    if (actor.moving && pose !== "sweep") return pose === "play" ? "run" : "walk";
    if (this.isCheering(actor)) return "cheer";
    if (this.isConsoling(actor)) return isPet ? "sit" : "stand";
    if (this.isThanking(actor)) return isPet ? "beg" : "wave";
    if (isSpeaking && speaking) return speaking;
    if (pose === "walk") return isPet ? "eat" : "stand"; // its nose is down either way
    return pose === "talk" && this.line && !isSpeaking ? "stand" : pose;
  }

  bodyOf(actor, seconds = 0) {
    const { id, goal, looks, isPet, number } = actor;
    const wanted = this.poseOf(actor);
    const pose = this.sprites.has(`${looks}.${wanted}`) ? wanted : isPet ? "sit" : "stand";
    const wags = isPet && !actor.asleep && !this.isHushed && this.state.characters[id].tail_wagging;
    const rate = Math.max(FRAMES_A_SECOND[pose] ?? 2.5, wags ? 6 : 0);
    const outfits = [looks, `own ${id}`, `${looks}.${goal.outfit}`];
    return this.sprites.get(`${looks}.${pose}`, seconds * rate + number * 0.6, outfits);
  }

  seatOf(actor) {
    const { move } = actor;
    const [dx, dy] = move ? [move.forwardPx, -move.upPx] : (actor.settled && actor.goal.seat) || [0, 0];
    return [actor.x + dx * actor.face, actor.y + dy];
  }

  headTop(actor) {
    const body = this.bodyOf(actor);
    return this.seatOf(actor)[1] - body.height + (body.head?.y ?? 0);
  }

  headOf(actor, seconds) {
    const emotion = this.emotionOf(actor);
    const blinks = OPEN_EYED.includes(emotion) && (seconds + actor.number * 1.3) % 3.7 < 0.15;
    const talks = this.line?.character === actor.id && performance.now() < this.speechEndsMs;
    const chews = actor.settled && actor.goal.pose === "eat" && !actor.isPet && seconds % 2 < 1;
    return this.sprites.head(
      actor.id,
      blinks ? "blink" : emotion,
      talks || chews ? Math.floor(seconds * 7) % 2 : -1,
    );
  }

  // The actions of those who have arrived, and what they ride.
  activity() {
    const goals = this.actors
      .filter(({ settled }) => settled)
      .map(({ isPet, goal }) => (isPet ? {} : goal));
    const named = (key) => new Set(goals.map((goal) => goal[key]).filter(Boolean));
    return { doing: named("action").add(this.scene?.id), ridden: named("ride") };
  }

  drawables(seconds) {
    return this.actors.flatMap((actor) => {
      const z = (actor.settled && actor.goal.z) || actor.y + 0.2;
      const drawables = [{ z, draw: (pen) => this.drawActor(pen, actor, seconds) }];
      if (actor.settled && actor.goal.ride && !this.leaderOf(actor)?.settled) {
        const vehicle = this.sprites.get(`item.${actor.goal.ride}`, actor.moving ? seconds * 8 : 0);
        drawables.push({ z: z + 0.1, draw: (pen) => stamp(pen, vehicle, actor.x, actor.y, actor.face) });
      }
      return drawables;
    });
  }

  drawActor(pen, actor, seconds) {
    if (pen.misses(actor.x, REACH_PX + Math.abs(actor.move?.forwardPx ?? 0))) return;
    const body = this.bodyOf(actor, seconds);
    const [x, y] = this.seatOf(actor).map(Math.round);
    if (!actor.settled || !(actor.goal.stay || actor.goal.z))
      stamp(pen, this.sprites.get("fx.shadow"), x, Math.round(y + (actor.move?.upPx ?? 0)) + 1);
    if (actor.goal.trails && actor.settled && actor.level === "street")
      this.drawLead(pen, actor, this.leaderOf(actor));
    // The rest is placed from the body's top left corner, and is mirrored with it.
    const face = actor.face * (actor.move?.turn ?? 1) < 0 ? -1 : 1;
    const put = (picture, dx, dy) => {
      const fromFeet = Math.round(dx) - (body.width >> 1);
      pen.draw(picture, face < 0 ? x - fromFeet - picture.width : x + fromFeet, y - body.height + dy, face);
    };
    const stand = (picture, dx, dy) => put(picture, dx - (picture.width >> 1), dy - picture.height);
    if (body.head) {
      const { x: headX, y: headY, fromBehind } = body.head;
      const head = fromBehind
        ? this.sprites.get(`${actor.looks}.head_back`, 0, [`own ${actor.id}`])
        : this.headOf(actor, seconds);
      const hat = `${actor.looks}.hat.${actor.goal.outfit}`;
      put(head, headX, headY);
      if (this.sprites.has(hat)) stand(this.sprites.get(hat), headX + head.width / 2, headY + head.height);
    }
    put(body, 0, 0);
    if (actor.goal.fetches && actor.settled && actor.moving)
      stand(this.sprites.get("fx.ball"), body.width + 4, body.height - 12 * Math.abs(Math.sin(seconds * 7)));
  }

  // A storm hangs over a quarrel until they make up; a heart over the making up, and its keepsake over a story.
  drawMood(pen, seconds) {
    const humans = this.places.humansIn(this.scene?.kind ?? "argument");
    const [one, other] = [humans[0], humans[1] ?? humans[0]];
    const areTogether = one.level === other.level && Math.abs(one.x - other.x) < 40;
    const over = (...actors) => [
      actors.reduce((sum, { x }) => sum + x, 0) / actors.length,
      Math.min(...actors.map((actor) => this.headTop(actor))) +
        Math.sin(seconds * 4) -
        (this.scene ? ABOVE_BUBBLE_PX : 0),
    ];
    if (this.scene?.kind === "makeup") {
      if (areTogether) stamp(pen, this.sprites.get("fx.big_heart"), ...over(one, other));
    } else if (["story", "look_back", "sharing"].includes(this.scene?.kind)) {
      if (areTogether)
        stamp(pen, this.sprites.get(this.sprites.itemName(this.scene.id)), ...over(one, other));
    } else if (this.state.arguing) {
      const storm = this.sprites.get("fx.storm", seconds * 3);
      for (const under of areTogether ? [[one, other]] : [[one], [other]])
        stamp(pen, storm, ...over(...under));
    }
  }

  drawLead(pen, pet, walker) {
    const lengthPx = pet.x - walker.x;
    if (!walker.settled || Math.abs(lengthPx) > 40) return;
    for (let step = 4; step < Math.abs(lengthPx); step++) {
      const sag = 3 * Math.sin((step / Math.abs(lengthPx)) * Math.PI);
      pen.fill(LEAD, walker.x + step * Math.sign(lengthPx), walker.y - 11 + sag, 1, 1);
    }
  }
}
