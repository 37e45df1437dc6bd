// What stands in the house: the furniture, the things bought, and the food on the kitchen shelf.

import { stamp } from "../sprites.js";

const FRAMES_A_SECOND = 2.5;
const PANTRY_TURN_S = 8;

const isKept = (kind) => kind === "permanent" || kind === "story";

export class Props {
  constructor(plan, sprites) {
    Object.assign(this, { plan, sprites, standing: [], pantry: [], inventory: {} });
  }

  owns(itemId) {
    return this.inventory[itemId] > 0;
  }

  setInventory(inventory, items) {
    this.inventory = inventory;
    this.standing = [...this.plan.props, ...this.improvise(items)]
      .filter(({ item, unless }) => (!item || this.owns(item)) && !this.owns(unless))
      .map((prop) => ({ z: prop.at[1], sprite: prop.sprite ?? this.sprites.itemName(prop.item), ...prop }));
    this.pantry = Object.keys(items).filter((id) => items[id].kind === "consumable" && this.owns(id));
  }

  // An item that the plan does not know takes the next spare place in its room.
  improvise(items) {
    const used = new Map();
    return Object.entries(items)
      .filter(([id, { kind }]) => isKept(kind) && !this.plan.props.some(({ item }) => item === id))
      .map(([id, { room }]) => {
        const { spare, middle } = this.plan.rooms[room];
        const turn = used.get(room) ?? 0;
        used.set(room, turn + 1);
        const [x, y] = spare[turn % spare.length];
        return {
          item: id,
          at: [x + Math.floor(turn / spare.length) * (x < middle ? 12 : -12), y],
          improvised: true,
        };
      });
  }

  find(itemId) {
    return this.standing.find(({ item }) => item === itemId);
  }

  // Each has a depth `z` and a way to draw itself. `doing` is the set of actions, and the scene, now under way.
  drawables(doing, ridden, seconds) {
    return this.standing
      .filter(({ item, taken }) => !ridden.has(item) && !taken?.some((action) => doing.has(action)))
      .map((prop) => {
        const picture = this.sprites.get(prop.sprite, this.frame(prop, doing, seconds));
        return { z: prop.z, draw: (pen) => stamp(pen, picture, ...prop.at, prop.face) };
      })
      .concat({ z: 1, draw: (pen) => this.drawPantry(pen, seconds) });
  }

  isBusy({ busy }, doing) {
    return Array.isArray(busy) && busy.some((action) => doing.has(action));
  }

  frame(prop, doing, seconds) {
    const tick = Math.floor(seconds * FRAMES_A_SECOND);
    if (prop.busy === "always") return tick;
    return this.isBusy(prop, doing) ? 1 + (tick % Math.max(1, this.sprites.frameCount(prop.sprite) - 1)) : 0;
  }

  drawPantry(pen, seconds) {
    const { pantry: places } = this.plan;
    const first =
      this.pantry.length > places.length ? Math.floor(seconds / PANTRY_TURN_S) * places.length : 0;
    places.forEach((at, i) => {
      const itemId = i < this.pantry.length && this.pantry[(first + i) % this.pantry.length];
      stamp(
        pen,
        itemId ? this.sprites.get(this.sprites.itemName(itemId)) : this.sprites.get("jars", i),
        ...at,
      );
    });
  }

  glows() {
    return this.standing
      .filter(({ glow }) => glow)
      .map(({ at, glow }) => [at[0] + glow[0], at[1] + glow[1], glow[2]]);
  }
}
