// The screen as a whole: hands each message from the house to the part that shows it.

import { HouseClock } from "./clock.js";
import { openAudio } from "./sound/mixer.js";
import { Sound } from "./sound/sound.js";
import { Sprites } from "./sprites.js";
import { Banners } from "./ui/banners.js";
import { Board } from "./ui/board.js";
import { byId, cardBoxes, fundName } from "./ui/dom.js";
import { Hud } from "./ui/hud.js";
import { Loops } from "./ui/loops.js";
import { Panel } from "./ui/panel.js";
import { Scenes } from "./ui/scenes.js";
import { Subtitles } from "./ui/subtitles.js";
import { Voice } from "./ui/voice.js";
import { VIEWS } from "./world/camera.js";
import { flourish } from "./world/flourish.js";
import { World } from "./world/world.js";

const FIND_CARDS_MS = 500;
const CARD_BORDER_PX = 8;

export class Screen {
  constructor(art, options, report) {
    const sprites = new Sprites(art);
    const clock = new HouseClock();
    const world = new World(byId("world"), art.plan, sprites, clock, options.grabbed);
    const voice = new Voice(report);
    const sound = options.sound ? new Sound(openAudio(), options) : null;
    const subtitles = new Subtitles({
      sprites,
      voice,
      report,
      onSpeak: (line) => {
        world.cast.speak(line);
        sound?.speak(line);
      },
    });
    Object.assign(this, { options, clock, world, voice, sound, subtitles, state: null });
    this.banners = new Banners({
      sprites,
      report,
      onShow: (tip) => {
        if (tip.solemn) world.hush();
        else world.celebrate(tip.effects);
        // Drawing a new banner can take a while, and its chime must not run ahead of it.
        requestAnimationFrame(() => setTimeout(() => sound?.chime(tip.solemn ? "solemn" : tip.size)));
      },
    });
    this.scenes = new Scenes({
      onChange: (scene) => {
        world.setScene(scene);
        sound?.setScene(scene);
      },
    });
    this.loops = new Loops();
    this.hud = new Hud(sprites);
    this.panel = new Panel({ sprites, clock });
    this.board = new Board(options.panel ? this.panel : null, sprites);
  }

  resize(width, height) {
    const layout = width >= height ? "landscape" : "portrait";
    const [stageWidth, stageHeight] = VIEWS[layout].stage;
    byId("stage").style.setProperty("--scale", Math.min(width / stageWidth, height / stageHeight));
    if (layout === document.body.dataset.layout) return;
    document.body.dataset.layout = layout;
    this.world.setView(VIEWS[layout]);
    this.panel.unit = this.options.prices ?? (layout === "portrait" ? "coins" : "yen");
    this.panel.draw();
    this.board.redraw();
  }

  receive(message) {
    if (message.type === "hello") return this.greet(message);
    if (!this.state) return;
    const { banners, subtitles, world } = this;
    switch (message.type) {
      case "state":
        return this.setState(message.state);
      case "line":
        return subtitles.play(message);
      case "banner":
        subtitles.noteName(message.name);
        // What it has bought is announced before its banner's turn.
        if (message.solemn) world.cast.hush();
        return banners.endCombo([message.tip_key]);
      case "banner_shown":
        for (const { name } of message.banners) subtitles.noteName(name);
        return banners.play(message);
      case "banner_words":
        return banners.addWords(message);
      case "credit":
        return message.streak_open && banners.setCombo(message);
      case "item":
        return world.welcome(message.item_id);
      case "fund":
        return message.status === "full" && this.announceFund(message.item_id);
      case "scene":
        return this.scenes.start(message);
      case "scene_end":
        return this.scenes.clear();
      case "flourish":
        return flourish(world, message);
      case "cut":
        return this.cut(message);
    }
  }

  greet(hello) {
    const { show, state, scenario, voice } = hello;
    // After a blip in the connection, what is on the screen stays for its time.
    const isSameHouse = this.state && scenario === this.scenario && state.seq >= this.state.seq;
    if (!isSameHouse) this.clear();
    for (const part of [this, this.banners, this.subtitles, this.panel]) part.show = show;
    this.scenario = scenario;
    this.setRoles(show.characters);
    this.voice.on = voice.on && !this.options.monitor;
    this.sound?.fetchLibrary();
    this.hud.greet(hello);
    this.setState(state, { jump: !isSameHouse });
    if (state.scene) this.scenes.start(state.scene);
    else this.scenes.clear();
    this.panel.draw();
    this.board.redraw();
    document.body.dataset.connected = document.body.dataset.ready = true;
  }

  setRoles(roles) {
    this.voice.roles = roles;
    this.sound?.setRoles(roles);
    for (const [id, { colours }] of Object.entries(roles)) byId("stage").style.setProperty(`--tag-${id}`, colours.tag);
    document.body.toggleAttribute("data-crowded", Object.keys(roles).length > 3);
    byId("cards").style.setProperty("--cast", Object.keys(roles).length);
  }

  setState(state, how) {
    this.state = state;
    this.clock.set(state);
    this.world.setState(state, this.show, how);
    this.hud.setState(state);
    this.panel.inventory = state.inventory;
    this.board.setPanels(state.panels);
  }

  announceFund(itemId) {
    const { ja, en } = fundName(this.show, itemId);
    this.scenes.announce("fund", { ja: `${ja}、達成！`, en: `The ${en} is full!` });
    this.world.rejoice(["sparkle", "character_celebration"]);
  }

  cut({ seqs, tip_keys: tipKeys }) {
    if (seqs.includes(this.subtitles.current?.line.seq)) this.subtitles.hide();
    if (seqs.includes(this.banners.current?.seq)) this.banners.hide();
    this.banners.endCombo(tipKeys);
  }

  clear() {
    this.subtitles.hide();
    this.banners.hide();
    this.banners.setCombo(null);
  }

  // Time is kept on a timer, because a hidden page gets no animation frames.
  tick(nowMs) {
    if (!this.state) return;
    for (const part of [this.banners, this.scenes, this.board, this.subtitles]) part.tick(nowMs);
    if (!(nowMs < this.findCardsMs)) {
      this.world.cards = cardBoxes(CARD_BORDER_PX);
      this.findCardsMs = nowMs + FIND_CARDS_MS;
    }
    const time = this.clock.read();
    this.hud.setTime(time);
    this.sound?.tick(this.state, time, this.voice, this.world.cast.isHushed);
  }

  frame(stepS) {
    if (!this.state) return;
    this.world.frame(stepS);
    this.loops.update(performance.now());
    const { current } = this.subtitles;
    current?.bubble.point(this.world.overHead(current.line.character));
  }
}
