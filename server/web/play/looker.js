// Keeps the overlay for the command being chosen. One request is in the air at a time, and the newest wins.

import { pause, post, PREVIEW_GAP_MS } from "../shared/api.js";
import { toastRefusal } from "../shared/toast.js";

const RETRY_MS = 1000;

export class Looker {
  constructor(onLook) {
    this.onLook = onLook;
    this.look = null; // may lag a little behind what is wanted, but is never another unit's
    this.wanted = null;
    this.answered = null;
    this.isAsking = false;
  }

  /** Whether `look` is for the very command that was last asked about. */
  get isFresh() {
    return this.wanted !== null && this.answered === this.wanted.key;
  }

  ask(command, version) {
    if (!command || command.unit !== this.wanted?.command.unit) this.look = this.answered = null;
    this.wanted = command && { command, key: JSON.stringify([command, version]) };
    this.catchUp();
  }

  async catchUp() {
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.wanted && !this.isFresh) await Promise.all([this.fetch(this.wanted), pause(PREVIEW_GAP_MS)]);
    this.isAsking = false;
  }

  async fetch({ command, key }) {
    let look = null;
    try {
      look = await post("/api/look", command, { timeoutMs: 15_000 });
    } catch (error) {
      if (error.name === "offline" || error.status === 429) {
        await pause(RETRY_MS);
        return;
      }
      toastRefusal(error);
    }
    if (!this.wanted || this.wanted.command.unit !== command.unit) return;
    this.look = look;
    this.answered = key;
    this.onLook();
  }
}
