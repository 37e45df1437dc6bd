// The picture: puts the sky, the house, the cast and the light together, frame by frame.

import { stamp } from "../sprites.js";
import { Bitmap, pixelOf } from "./bitmap.js";
import { Camera } from "./camera.js";
import { Cast } from "./cast.js";
import { Glass } from "./glass.js";
import { Lighting } from "./lighting.js";
import { drawGround, drawVisitors, drawWeather } from "./outdoors.js";
import { Particles } from "./particles.js";
import { Props } from "./props.js";
import { Repaint, TURNS } from "./repaint.js";
import { overcast, Sky, skyColours } from "./sky.js";
import { Stage } from "./stage.js";

const SHOW_GIFT_MS = 5000;
const CHEER_MS = 7000;
const SHARE_OF_CYCLE_TO_ARRIVE = 0.3;
const LONGEST_WALK_S = 7;
const TO_PLACES_S = 2;
const FADE_MS = 700;
const READ_CLOCK_S = 0.25;
const BLACK = pixelOf([0, 0, 0]);
const CLOCK_HAND = pixelOf([56, 35, 46]);

export class World {
  constructor(canvas, plan, sprites, clock, isDirect = false) {
    Object.assign(this, { canvas, plan, sprites, clock, isDirect, seconds: 0, gift: null, cards: [] });
    this.props = new Props(plan, sprites);
    this.particles = new Particles(sprites);
    this.cast = new Cast(plan, sprites, this.props, this.particles);
    this.stage = new Stage(sprites, this.cast);
  }

  setView(view) {
    this.view = view;
    [this.pen, this.near] = [0, 1].map(() => new Bitmap(view.width, view.height, view.top));
    this.glass = new Glass(this.canvas, this.pen, this.isDirect);
    this.sky = new Sky(this.sprites, view);
    this.lighting = new Lighting(this.plan, view);
    this.camera = new Camera(view);
    this.repaint = new Repaint();
  }

  setState(state, show, { jump = false } = {}) {
    if (show !== this.show) for (const part of [this.sprites, this.cast]) part.setRoles(show.characters);
    Object.assign(this, { state, show, outlook: null });
    this.props.setInventory(state.inventory, show.items);
    const withinS = Math.min(LONGEST_WALK_S, (this.clock.realCycleMs / 1000) * SHARE_OF_CYCLE_TO_ARRIVE);
    const isCalled = ["performance", "sharing", "saving"].includes(this.cast.scene?.kind);
    this.cast.direct(state, show.actions, jump || this.stage.set ? 0 : isCalled ? TO_PLACES_S : withinS);
  }

  setScene(scene) {
    this.cast.scene = scene;
    if (scene?.kind === "story") this.rejoice(["character_celebration"]);
    const jump = this.stage.setScene(scene);
    if (this.state) this.setState(this.state, this.show, { jump });
    if (!jump) return;
    this.camera.shot = null;
    this.repaint = new Repaint();
    this.canvas.animate({ opacity: [0, 1] }, FADE_MS);
  }

  celebrate(effects) {
    if (effects.includes("sparkle")) {
      for (const { x, y } of this.cast.actors) this.particles.sparkle(x, y - 38, 24, 10);
    }
    if (effects.includes("character_celebration")) {
      this.cast.cheerUntilMs = performance.now() + CHEER_MS;
      this.particles.confetti(this.view.width);
    }
  }

  // The house's own celebrations give way to a viewer's grief. Another tip's were paid for, and do not.
  rejoice(effects) {
    if (!this.cast.isHushed) this.celebrate(effects);
  }

  hush() {
    this.cast.hush();
    this.cast.cheerUntilMs = 0;
    this.particles.clear();
  }

  // The item stands in the house only once the next state says so.
  welcome(itemId) {
    this.gift = { itemId, untilMs: performance.now() + SHOW_GIFT_MS };
  }

  // Where a speech bubble points, in stage pixels.
  overHead(id) {
    const actor = this.cast.get(id);
    return this.camera.toStage(this.cast.seatOf(actor)[0], this.cast.headTop(actor));
  }

  update(stepS) {
    this.seconds += stepS;
    this.cast.update(stepS);
    this.stage.update(stepS);
    this.particles.update(stepS);
    this.lighting.update(this.cast.actors, stepS);
    const gift = performance.now() < this.gift?.untilMs ? this.props.find(this.gift.itemId) : undefined;
    if (gift && !this.cast.isHushed && Math.random() < stepS * 10)
      this.particles.sparkle(gift.at[0], gift.at[1] - 10, 18, 1);
    const { doing } = this.cast.activity();
    for (const prop of this.stage.set ? [] : this.props.standing) {
      const puffs = prop.steams && this.props.isBusy(prop, doing) && Math.random() < stepS * 2;
      if (puffs)
        this.particles.float("fx.steam", prop.at[0], prop.at[1] - this.sprites.get(prop.sprite).height);
    }
    const subjectX = gift?.at[0] ?? this.cast.get(this.cast.line?.character)?.x;
    const castXs = this.cast.actors.map(({ x }) => x);
    const actor = this.cast.actors.find((one) => this.cast.isThanking(one));
    const thanker = actor && { x: actor.x, top: this.cast.headTop(actor), bottom: actor.y };
    const closeUp = this.closeUp(actor);
    this.camera.update({ closeUp, subjectX, castXs, thanker, cards: this.cards }, this.seconds, stepS);
    // A gift from which the thanks have drawn the camera away keeps its turn.
    if (gift && thanker && !this.camera.holds(gift.at[0])) this.gift.untilMs = performance.now() + SHOW_GIFT_MS;
  }

  closeUp(thanker) {
    const { scene, actors } = this.cast;
    const room = this.cast.places.stagingOf(scene)?.room ?? scene?.room;
    const players = actors.filter(({ goal }) => goal.room === room);
    if (!players.length || (thanker && !players.includes(thanker))) return null;
    return [
      players.reduce((sum, { x }) => sum + x, 0) / players.length,
      this.plan.lanes[players[0].goal.level] - 28,
    ];
  }

  frame(stepS) {
    this.update(stepS);
    const isAllMoving = this.particles.hasConfetti || this.stage.isLively;
    // A part in which nothing has moved gives up its turn to the next.
    for (let turn = 0; turn < TURNS; turn++)
      if (this.draw(this.repaint.next(this.camera.seen, this.cast.actors, isAllMoving))) break;
    const { left, top, zoom } = this.camera.shot;
    const transform = `translate(${left}px, ${top}px) scale(${zoom})`;
    if (transform !== this.transform) this.canvas.style.transform = this.transform = transform;
  }

  // Says whether the picture has changed where it can be seen.
  draw(region = this.camera.seen) {
    const { pen, view } = this;
    const { time, colours } = this.lookOut();
    pen.begin(region, BLACK);
    if (this.stage.set) this.stage.drawSet(pen, view, this.seconds);
    else this.drawHome(time, colours);
    this.particles.draw(pen);
    return this.glass.show((x, y) => this.isSeen(x, y));
  }

  isSeen(worldX, worldY) {
    const [x, y] = this.camera.toStage(worldX, worldY);
    return !this.cards.some(({ left, right, top, bottom }) => left < x && x < right && top < y && y < bottom);
  }

  // The hour and the sky's colours change too slowly to be worked out for every frame.
  lookOut() {
    if (this.seconds < this.outlook?.untilS) return this.outlook;
    const time = { ...this.clock.read(), weather: this.state.weather };
    this.sprites.setSeason(time.season);
    return (this.outlook = { time, colours: skyColours(time), untilS: this.seconds + READ_CLOCK_S });
  }

  drawHome(time, colours) {
    const { pen, near, sprites, view, seconds } = this;
    this.sky.draw(pen, time, colours, seconds);
    if (colours.light.every((channel) => channel === 255)) this.drawNear(pen, time);
    else {
      near.begin(pen.region);
      this.drawNear(near, time);
      const aroundCast = this.cast.actors.map(({ x, y }) => [x, y - 16, 24]);
      this.lighting.apply(pen, near, time, colours.light, [...this.props.glows(), ...aroundCast], seconds);
    }
    drawWeather(pen, sprites, view, time, seconds);
    this.cast.drawMood(pen, seconds);
  }

  drawNear(near, time) {
    const { sprites, view, seconds } = this;
    const { doing, ridden } = this.cast.activity();
    drawGround(near, sprites, view, seconds);
    const drawables = [
      { z: 1, draw: () => this.drawClockHands(near, time.hour) },
      { z: 1, draw: () => overcast(time) || this.lighting.drawSunbeams(near, time) },
      ...Object.entries(this.state.figures).map(([name, { x, y }]) => ({
        z: y,
        draw: () => stamp(near, sprites.get(name, seconds * 2), x, y),
      })),
      ...this.props.drawables(doing, ridden, seconds),
      ...this.stage.drawables(seconds),
      ...this.cast.drawables(seconds),
    ];
    for (const { draw } of drawables.sort((a, b) => a.z - b.z)) draw(near);
    drawVisitors(near, sprites, time, seconds);
  }

  drawClockHands(near, hour) {
    const [x, y] = this.plan.wall_clock;
    for (const [turns, length] of [
      [hour / 12, 2],
      [hour, 3],
    ]) {
      for (let step = 0; step <= length; step++) {
        const angle = turns * 2 * Math.PI;
        near.fill(CLOCK_HAND, x + step * Math.sin(angle), y - step * Math.cos(angle), 1, 1);
      }
    }
  }
}
