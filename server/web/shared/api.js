// Requests to the laptop. Every failure is a `Refused`, whose message is fit to show.

import { browserMemory, windowMemory } from "./memory.js";

export const PREVIEW_GAP_MS = 40; // keeps a moving finger under the rate limit
const TIMEOUT_MS = 60_000;
const ACTION_TIMEOUT_MS = 6000;
const RESEND_AFTER_MS = [300, 1000, 2000, 3000, 4000];

export class Refused extends Error {
  constructor({ name, words, may_overrule = false }, status = 0) {
    super(words);
    Object.assign(this, { name, words, may_overrule, status });
  }
}

/** This window's seat. A new window starts in the seat that the browser last took. */
function seatToken() {
  const token = windowMemory.get("seat") ?? browserMemory.get("seat");
  if (token) windowMemory.set("seat", token);
  return token;
}

export const pause = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));
export const get = (path) => request("GET", path);
export const post = (path, body, options) => request("POST", path, body, options);

/** `body` is sent as JSON, unless it is a Blob or a File. */
export async function request(method, path, body, { seat = seatToken(), timeoutMs = TIMEOUT_MS } = {}) {
  const headers = seat ? { "X-Seat": seat } : {};
  if (body !== undefined && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const { response, text } = await fetchText(path, { method, headers, body, cache: "no-store" }, timeoutMs);
  const answer = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  if (response.ok) return answer;
  const unexplained = { name: "error", words: `The laptop could not do that (error ${response.status}).` };
  throw new Refused(answer?.words ? answer : unexplained, response.status);
}

/** Post an action, and post it again under the same id while no answer comes: it is applied once. */
export async function postOnce(path, body) {
  const attempt = post.bind(null, path, { ...body, id: newId() }, { timeoutMs: ACTION_TIMEOUT_MS });
  for (const delayMs of RESEND_AFTER_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (error.name !== "offline") throw error;
      await pause(delayMs);
    }
  }
  return attempt();
}

/** `crypto.randomUUID` is missing on plain http. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function fetchText(path, options, timeoutMs) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), timeoutMs);
  try {
    const response = await fetch(path, { ...options, signal: controller.signal });
    return { response, text: await response.text() };
  } catch {
    throw new Refused({
      name: "offline",
      words: "The laptop is not answering. Check the Wi-Fi and try again.",
    });
  } finally {
    clearTimeout(timer);
  }
}
