// Points the map: the player's side at the bottom, and on a small screen a close-up of the chosen unit.

import { rectangle, rotated, spotOf } from "../map/geometry.js";
import { browserMemory } from "../shared/memory.js";

const QUARTER_TURNS = [0, 180, 90, 270];
const ROOMY_PX_PER_MM = 0.75;
const CLOSE_UP_PX_PER_MM = 1.4;
const FITS_WELL = 0.9;

export class Camerawork {
  constructor(play, map) {
    this.play = play;
    this.map = map;
    this.faced = null;
    this.followed = null;
    this.wasWhole = false;
  }

  /** The turn is kept for each game, team and way of holding the phone. */
  get turnKey() {
    return `turn.${innerWidth > innerHeight ? "wide" : "tall"}.${this.play.connection.me.teams.join()}`;
  }

  rememberTurn(degrees) {
    browserMemory.set(this.turnKey, { game: this.play.game.id, degrees });
  }

  faceThePlayer() {
    if (this.faced === this.turnKey) return;
    this.faced = this.turnKey;
    const kept = browserMemory.get(this.turnKey);
    const degrees = kept?.game === this.play.game.id ? kept.degrees : this.likeliestTurn();
    this.rememberTurn(degrees);
    this.map.setTurn(degrees);
  }

  /** Of the turns that fill the screen, the one with the player's own army nearest. */
  likeliestTurn() {
    const { units, state, myTeams } = this.play;
    const [width, depth] = state.table.size_mm;
    const isTall = innerHeight > innerWidth;
    const fits = (degrees) => (isTall === (degrees % 180 === 0) ? depth / width : width / depth) >= FITS_WELL;
    const army = myTeams.length === 1 ? units.filter((unit) => unit.pose && unit.team === myTeams[0]) : [];
    const farness = (degrees) =>
      army.reduce(
        (sum, { pose }) => sum + rotated([pose.x_mm - width / 2, pose.y_mm - depth / 2], degrees)[1],
        0,
      );
    return QUARTER_TURNS.filter(fits).sort((a, b) => farness(a) - farness(b))[0];
  }

  /** Close in on a mode's `subject()` once its overlay has come, and back out afterwards. */
  follow() {
    const { play, map } = this;
    const subject = play.mode.subject?.() ?? null;
    const spots = (subject ?? [])
      .map((name) => play.state.units[name]?.pose)
      .filter(Boolean)
      .map(spotOf);
    const followed = subject && `${play.mode.name} ${spots}`;
    if (play.mode.keepsFraming || followed === this.followed || (subject && !play.looker.isFresh)) return;
    if (!this.followed) this.wasWhole = map.isWhole;
    this.followed = followed;

    if (!subject && this.wasWhole) map.fit();
    if (!spots.length) return;
    if (this.wasWhole && map.viewport.whole().scale < ROOMY_PX_PER_MM)
      map.frame([...spots, ...this.shadedSpots(), ...this.hullSpots(subject)], CLOSE_UP_PX_PER_MM);
    else map.reveal(spots[spots.length - 1]);
  }

  hullSpots(names) {
    const hulls = names
      .map((name) => this.play.state.units[name])
      .filter((unit) => unit?.pose && unit.hull_mm);
    return hulls.flatMap(({ pose, hull_mm: [length] }) =>
      rectangle([pose.x_mm - length / 2, pose.y_mm - length / 2], [length, length]),
    );
  }

  shadedSpots() {
    const shapes = this.play.look?.overlay.shapes ?? [];
    return shapes.filter((shape) => shape.style !== "danger").flatMap((shape) => shape.rings_mm.flat());
  }
}
