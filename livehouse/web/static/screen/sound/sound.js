// Everything that the page makes heard, but for the real voices.

import { Ambience } from "./ambience.js";
import { blips, pitchesOf } from "./blips.js";
import { call } from "./calls.js";
import { chime, CHIME_KINDS } from "./instruments.js";
import { Mixer } from "./mixer.js";
import { Music, styleFor } from "./music.js";
import { Dice } from "./synth.js";
import { Tracks } from "./tracks.js";

// As long as the speaker's mouth moves.
const BLIPS_S = 2.5;
// The music stays down between the lines of a conversation, instead of pumping.
const HOLD_DUCK_S = 0.9;
const CHIME_DUCK_S = 0.4;

export class Sound {
  constructor(audio, { musicVolume = 1, seed = Math.random() * 2 ** 31 } = {}) {
    const mixer = new Mixer(audio);
    const dice = new Dice(seed);
    Object.assign(this, { mixer, dice, musicVolume, duckUntilS: 0, scene: null, unspoken: null });
    this.music = new Music(mixer, new Dice(seed + 1), musicVolume);
    this.ambience = new Ambience(mixer, dice);
    this.chimes = new Map(CHIME_KINDS.map((kind) => [kind, mixer.buffer(chime(kind))]));
  }

  setRoles(roles) {
    Object.assign(this, { roles, pitchesHz: pitchesOf(roles) });
  }

  // If the house does not answer it has gone away, and will greet the page again.
  fetchLibrary() {
    fetch("api/sound", { cache: "no-store" })
      .then((response) => response.json())
      .then((library) => this.setLibrary(library), console.warn);
  }

  // The music waits for this, so that ours is never heard where the streamer has their own.
  setLibrary({ calls, tracks = 0 }) {
    this.calls = calls;
    if (tracks === (this.tracks?.count ?? 0)) return;
    this.tracks?.stop();
    this.tracks = tracks ? new Tracks(this.mixer, this.dice, this.musicVolume, tracks) : null;
  }

  setScene(scene) {
    this.scene = scene;
  }

  // One chime rings at a time, so that no run of tips can clip.
  chime(kind) {
    if (!this.mixer.isRunning) return;
    this.ringing?.stop();
    this.ringing = this.mixer.play(this.chimes.get(kind), this.mixer.master);
    this.duckUntil(this.mixer.nowS + CHIME_DUCK_S);
  }

  // Called for each page of a line, and with null when it ends.
  speak(line) {
    this.utterance?.stop();
    if (line !== this.line) this.wasVoiced = false;
    Object.assign(this, { line, unspoken: line, utterance: null });
  }

  // `voice` says whether a real voice is `due` for this line, and whether it is `speaking`.
  tick(state, time, voice, isHushed = false) {
    const { mixer } = this;
    if (!mixer.isRunning) return;
    mixer.mute(state.paused);
    if (voice.speaking) {
      this.wasVoiced = true;
      this.duckUntil(mixer.nowS + HOLD_DUCK_S);
    } else if (this.unspoken && !voice.due && !this.wasVoiced) this.utter(this.unspoken);
    mixer.duck(mixer.nowS < this.duckUntilS);
    if (this.musicVolume && this.calls)
      (this.tracks ?? this.music).tick(styleFor(state, time, this.scene, isHushed));
    const humans = Object.entries(state.characters).filter(([id]) => this.pitchesHz.has(id));
    this.ambience.tick({
      ...time,
      weather: state.weather,
      doing: new Set(humans.map(([, { action }]) => action)),
    });
  }

  utter({ character, ja, en, emotion, kind }) {
    const { mixer, dice } = this;
    const { pet } = this.roles[character];
    const samples = pet
      ? call(dice, pet, this.calls?.[character]?.[ja])
      : blips(dice, { text: ja || en, pitchHz: this.pitchesHz.get(character), emotion, mostS: BLIPS_S });
    this.unspoken = null;
    this.utterance = mixer.play(mixer.buffer(samples), mixer.master, {
      level: kind === "sleep_talk" ? 0.5 : 1,
    });
    this.duckUntil(this.utterance.endsS + HOLD_DUCK_S);
  }

  duckUntil(untilS) {
    this.duckUntilS = Math.max(this.duckUntilS, untilS);
    this.mixer.duck(true);
  }
}
