// Plays piece after piece, each newly composed in the style that the house calls for.

import { compose, STYLES } from "./composer.js";
import { note } from "./instruments.js";

const LEVEL = 0.075;
// A hidden page's timers may fire only once a second.
const AHEAD_S = 1.2;
const CHANGE_S = 0.5;
const LOW_MOOD = 30;
const STYLE_OF_SCENE = { argument: "quarrel", makeup: "tender", look_back: "tender", story: "festive", performance: "festive", outing: "guitar" };
const STYLE_OF_ACTION = { play_guitar: "guitar", play_piano: "piano" };

export function styleFor({ characters, arguing }, { hour }, scene, isHushed) {
  if (isHushed && !scene) return "tender";
  const awake = Object.values(characters).filter(({ asleep }) => !asleep);
  const performed = awake.map(({ action }) => STYLE_OF_ACTION[action]).find(Boolean);
  const chosen = STYLE_OF_SCENE[scene?.kind] ?? performed;
  if (chosen) return chosen;
  if (!awake.length) return "night";
  const mood = awake.reduce((sum, character) => sum + character.mood, 0) / awake.length;
  if (arguing || mood < LOW_MOOD) return "low";
  return hour < 5 || hour >= 22 ? "night" : hour < 10 ? "morning" : hour < 17 ? "day" : "evening";
}

export class Music {
  constructor(mixer, dice, volume) {
    Object.assign(this, { mixer, dice, bars: [], nextBarS: 0, style: null, sounding: [] });
    this.output = mixer.channel(mixer.room, LEVEL * volume);
  }

  // The hour and the mood wait for the piece to end. A scene does not, in coming or in going.
  tick(style) {
    const { mixer } = this;
    if (this.style && style !== this.style && [style, this.style].some((name) => STYLES[name].cutsIn)) {
      for (const sound of this.sounding) sound.stop(CHANGE_S / 2);
      Object.assign(this, { bars: [], sounding: [], style: null, nextBarS: mixer.nowS + CHANGE_S });
    }
    if (this.nextBarS > mixer.nowS + AHEAD_S) return;
    if (!this.bars.length)
      Object.assign(this, { style, bars: compose(this.dice, STYLES[style]), notes: new Map() });
    const { seconds, notes } = this.bars.shift();
    const startS = Math.max(this.nextBarS, mixer.nowS + 0.1);
    this.nextBarS = startS + seconds;
    this.sounding = this.sounding.filter(({ endsS }) => endsS > mixer.nowS);
    for (const { atS, instrument, midi, level } of notes)
      this.sounding.push(
        mixer.play(this.sample(instrument, midi), this.output, { atS: startS + atS, level }),
      );
  }

  sample(instrument, midi) {
    const key = `${instrument} ${midi}`;
    if (!this.notes.has(key)) this.notes.set(key, this.mixer.buffer(note(instrument, midi)));
    return this.notes.get(key);
  }
}
