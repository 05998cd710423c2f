import type {Clock} from '../model/reset.js';
import {dim} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {latestDate, minute, shortDuration} from '../util/units.js';
import {asText} from '../util/values.js';
import {systemZone, toWallClock} from '../util/zone.js';

export const missing = '–';

let systemZoneName: string | undefined;

/** `Intl` has no name for a `TZ` such as `JST-9`, and an empty one means UTC. */
function nameOfSystemZone(): string {
	const name = new Intl.DateTimeFormat().resolvedOptions().timeZone;
	return name && name !== 'Etc/Unknown' ? name : (asText(process.env.TZ) ?? 'UTC');
}

export const zoneName = (zone: string): string =>
	zone === systemZone ? (systemZoneName ??= nameOfSystemZone()) : zone;

const invalid = 'invalid';

/** `2026-12-31 04:46:40`, in the gateway's zone. */
export function fullTime(at: number, {zone}: Clock): string {
	if (!(at >= 0 && at <= latestDate)) return invalid;
	return new Date(toWallClock(zone, at)).toISOString().slice(0, 19).replace('T', ' ');
}

/** The time of day for today, and `12-30 04:46` for any other day. */
export function shortTime(at: number, clock: Clock): string {
	const full = fullTime(at, clock);
	if (full === invalid) return full;
	return full.startsWith(fullTime(clock.now, clock).slice(0, 10)) ? full.slice(11) : full.slice(5, 16);
}

/** Nothing finer than minutes, so that an idle screen stays still. */
export function span(length: number): string {
	if (Math.abs(length) > latestDate) return 'ages';
	return Math.abs(length) < minute ? '<1m' : shortDuration(length);
}

export const age = (at: number, {now}: Clock): string => (at - now >= minute ? `+${span(at - now)}` : span(now - at));

export const relative = (at: number, {now}: Clock): string =>
	at > now ? `in ${span(at - now)}` : `${span(now - at)} ago`;

/** In a printed table, which has no width, the time is in full. */
export const timeColumn = (clock: Clock): Column<{readonly at: number}> => ({
	title: 'TIME',
	width: 11,
	align: 'right',
	cell: ({at}, width) => [dim((width === Infinity ? fullTime : shortTime)(at, clock))],
});
