// The band, and the chimes that it rings for tips.

import { hertz, sequence, struck, withPeak } from "./synth.js";

// prettier-ignore
const INSTRUMENTS = {
  piano: { seconds: 2.4, attackS: 0.008, partials: [[1, 0.8, 0.9], [1.002, 0.2, 1.2], [2.001, 0.32, 0.55], [3.004, 0.13, 0.33], [4.009, 0.06, 0.2], [5.02, 0.02, 0.12]] },
  keys: { seconds: 2.6, attackS: 0.014, partials: [[1, 0.75, 1.1], [1.004, 0.2, 1.1], [2, 0.2, 0.6], [3, 0.05, 0.3], [7, 0.02, 0.05]] },
  guitar: { seconds: 1.8, partials: [[1, 0.85, 0.6], [2, 0.5, 0.38], [3, 0.28, 0.22], [4, 0.1, 0.14], [6, 0.05, 0.07], [7, 0.03, 0.05]] },
  marimba: { seconds: 1.1, partials: [[1, 1.45, 0.27], [4, 0.28, 0.06], [9.9, 0.05, 0.02]] },
  musicBox: { seconds: 2.2, partials: [[1, 0.95, 0.7], [2, 0.1, 0.4], [5.4, 0.05, 0.1]] },
  bass: { seconds: 1.8, attackS: 0.012, partials: [[1, 1, 0.7], [2, 0.45, 0.4], [3, 0.16, 0.22]] },
  bell: { seconds: 1.3, attackS: 0.002, partials: [[1, 1, 0.32], [2, 0.3, 0.2], [2.76, 0.16, 0.11], [5.4, 0.06, 0.05]] },
};

// A peak, and [seconds in, MIDI note] of the bells. Each begins on its first sample, with the banner.
// prettier-ignore
const CHIMES = {
  small: [0.3, [[0, 86], [0.09, 91]]],
  medium: [0.4, [[0, 79], [0, 86], [0.11, 83], [0.22, 86], [0.33, 91], [0.33, 79]]],
  large: [0.5, [[0, 67], [0, 79], [0, 86], [0.13, 83], [0.26, 86], [0.39, 91], [0.65, 72], [0.65, 88], [0.78, 91], [0.91, 74], [0.91, 93], [1.17, 67], [1.17, 83], [1.17, 86], [1.17, 95], [1.43, 98], [1.56, 103]]],
  solemn: [0.16, [[0, 67]]],
};

export const CHIME_KINDS = Object.keys(CHIMES);

export const note = (instrument, midi) => struck(hertz(midi), INSTRUMENTS[instrument]);

export function chime(kind) {
  const [peak, bells] = CHIMES[kind];
  return withPeak(sequence(bells.map(([atS, midi]) => [atS, note("bell", midi)])), peak);
}
