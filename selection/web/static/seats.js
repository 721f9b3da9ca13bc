// What the student's page knows: their standing, and the seats of the choices in view.
// A choice is {id, teacher, name}, where id is a topic's or a teacher's.

import { $, noteAnswer, request, sessionEnded, siteRoot } from "./page.js";
import { deciding } from "./decide.js";

export const standing = () => ({ choices: [], declined: [], ...JSON.parse($("#standing").dataset.standing) });

// The limits of a seat, widest first. Each is counted as [free, all].
const kinds = ["teacher", "quota", "topic"];

const known = new Map(); // by a choice's ID: its teacher, and its seats as the server sends them
let answeredAt = -Infinity;

// read resolves to the JSON of a student's route with the time when its seats were counted, or to null.
export async function read(route, query, options) {
  const sent = performance.now();
  const reply = await request(`${siteRoot}/student/${route}?${new URLSearchParams(query)}`, { headers: { "X-Live": "1" }, ...options });
  if (reply.status === 401) sessionEnded();
  noteAnswer(route, reply.status === 200);
  return reply.status === 200 ? { ...reply.json, countedAt: sent - reply.json.age } : null;
}

// noteSeats does not let a count from before the student's last answer contradict it.
export function noteSeats(choice, seats, countedAt) {
  if (!known.has(choice.id) || (!deciding && countedAt > answeredAt)) known.set(choice.id, { teacher: choice.teacher, seats });
}

// amend changes the free seats of some limits of a choice, wherever they bind.
function amend(choice, amended, change) {
  answeredAt = performance.now();
  for (const [id, { teacher, seats }] of known) {
    for (const kind of amended) {
      const count = seats[kind];
      if (count && (kind === "topic" ? id === choice.id : teacher === choice.teacher)) count[0] = Math.min(Math.max(change(count[0]), 0), count[1]);
    }
  }
}

export const noteTaken = (choice) => amend(choice, kinds, (free) => free - 1);
export const noteFreed = (choice) => amend(choice, kinds, (free) => free + 1);

// noteFull assumes the narrowest limit if it is not told which.
export function noteFull(choice, kind) {
  const { seats = {} } = known.get(choice.id) || {};
  amend(choice, [kind || kinds.filter((each) => seats[each]).pop()], () => 0);
}

// seatsOf says what a choice has for this student: how many seats of how many, which
// limit is full, and the phrase for why they cannot have it, if they cannot.
export function seatsOf(choice, me) {
  const { seats = {} } = known.get(choice.id) || {};
  const binding = kinds.filter((kind) => seats[kind]);
  // A seat that is given up for another of its teacher's topics makes room with that teacher.
  const stays = me.state === "SELECTED" && me.held.teacher === choice.teacher && me.held.id !== choice.id;
  const free = (kind) => seats[kind][0] + (stays && kind !== "topic" ? 1 : 0);
  const full = binding.find((kind) => free(kind) <= 0);
  const declined = me.declined.some((each) => each.teacher_id === choice.teacher && (!each.topic_id || each.topic_id === choice.id));
  const barred = seats.barred === "unknown" ? "gone" : declined ? "declined" : seats.barred && "barred";
  if (binding.length === 0) return { remain: 0, capacity: 0, barred };
  return { remain: Math.min(...binding.map(free)), capacity: seats[binding[binding.length - 1]][1], quota: seats.quota, full, barred };
}
