import type {Clock} from '../model/reset.js';
import {minute, shortDuration} from '../model/units.js';
import {systemZone, toWallClock} from '../model/zone.js';

export const missing = '–';

let systemZoneName: string | undefined;

export const zoneName = (zone: string): string =>
	zone === systemZone ? (systemZoneName ??= new Intl.DateTimeFormat().resolvedOptions().timeZone) : zone;

const latestDate = Date.UTC(9999, 0);

/** `2026-12-31 04:46:40`, in the gateway's zone. */
export function fullTime(at: number, {zone}: Clock): string {
	if (at < 0 || at > latestDate) return String(at);
	return new Date(toWallClock(zone, at)).toISOString().slice(0, 19).replace('T', ' ');
}

/** The time of day for today, and `12-30 04:46` for any other day. */
export function shortTime(at: number, clock: Clock): string {
	const full = fullTime(at, clock);
	return full.startsWith(fullTime(clock.now, clock).slice(0, 10)) ? full.slice(11) : full.slice(5, 16);
}

/** Nothing finer than minutes, so that an idle screen stays still. */
export const span = (length: number): string => (Math.abs(length) < minute ? '<1m' : shortDuration(length));

export const age = (at: number, {now}: Clock): string => (at - now >= minute ? `+${span(at - now)}` : span(now - at));

export const relative = (at: number, {now}: Clock): string =>
	at > now ? `in ${span(at - now)}` : `${span(now - at)} ago`;
