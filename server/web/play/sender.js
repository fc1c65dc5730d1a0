// Sends what a player does, one thing at a time. Each method resolves to whether it was accepted.

import { postOnce, Refused } from "../shared/api.js";
import { confirmSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { playSound } from "./sounds.js";

const VIEW_PATIENCE_MS = 2000;

export class Sender {
  constructor(play) {
    this.play = play;
    this.isBusy = false;
  }

  /** `team` is whose button it was. A refusal that may be overruled offers to. */
  async act(command, team = null) {
    const refused = await this.attempt("/api/act", { command, team, version: this.play.game.version });
    return refused?.may_overrule ? this.overrule(command, team, refused.words) : this.report(refused);
  }

  async overrule(command, team, why) {
    const words = `${why} If the referee has it wrong, the players can agree to allow it.`;
    const agreed = await confirmSheet("The referee says no", words, "Overrule", { no: "OK", kind: "danger" });
    return agreed && this.versioned("/api/overrule", { command, team });
  }

  drag(unit, to) {
    return this.versioned("/api/drag", { unit, to });
  }

  done() {
    return this.versioned("/api/done");
  }

  undo() {
    return this.versioned("/api/undo");
  }

  async answer(question, answer, at = null) {
    return this.report(await this.attempt("/api/answer", { question, answer, at }));
  }

  async versioned(path, body = {}) {
    return this.report(await this.attempt(path, { ...body, version: this.play.game.version }));
  }

  /** Resolves to the refusal, or to null once the view shows what was accepted. */
  async attempt(path, body) {
    if (this.isBusy) return new Refused({ name: "busy", words: "" });
    this.setBusy(true);
    try {
      const { version } = await postOnce(path, body);
      await this.viewOf(version);
      return null;
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    } finally {
      this.setBusy(false);
    }
  }

  viewOf(version) {
    const { connection } = this.play;
    return new Promise((resolve) => {
      const check = () => (connection.view.game?.version ?? Infinity) >= version && finish();
      const unsubscribe = connection.subscribe(check);
      const timer = setTimeout(finish, VIEW_PATIENCE_MS);
      function finish() {
        unsubscribe();
        clearTimeout(timer);
        resolve();
      }
      check();
    });
  }

  setBusy(isBusy) {
    this.isBusy = isBusy;
    this.play.render();
  }

  report(refused) {
    if (refused?.words) {
      toast(refused.words, "bad");
      playSound("no");
    }
    return !refused;
  }
}
