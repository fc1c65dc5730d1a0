import { capitalised } from "../shared/teams.js";

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const eventWords = (event) => event.calls.map((call) => call.words).join(" ");

export const whose = (name) => (name.endsWith("s") ? `${name}'` : `${name}'s`);

export function listed(names) {
  return names.length < 2
    ? names.join("")
    : `${names.slice(0, -1).join(", ")} and ${names[names.length - 1]}`;
}

export function resultWords(winners) {
  if (!winners.length) return "It's a draw!";
  const isPlural = winners.length > 1 || winners[0].endsWith("s");
  return `${capitalised(listed(winners))} ${isPlural ? "win" : "wins"}!`;
}
