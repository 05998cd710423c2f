import {day, hour, minute} from './units.js';

/** The zone this process runs in. `Date` knows it already, while naming any zone loads all of their data. */
export const systemZone = 'system';

const quarterHour = hour / 4;
const mostCachedOffsets = 4096;
const zones = new Map<string, {format: Intl.DateTimeFormat; offsets: Map<number, number>}>();

function offsetIn(text: string): number {
	const [, sign, hours = 0, minutes = 0] = /(?:GMT|UTC)([+-])(\d+):(\d+)/.exec(text) ?? [];
	return (sign === '-' ? -1 : 1) * (Number(hours) + Number(minutes) / 60) * hour;
}

/** How far the zone's clocks are ahead of UTC at an instant. Throws a `RangeError` for an unknown zone. */
export function offsetAt(zone: string, at: number): number {
	if (zone === systemZone) return -new Date(at).getTimezoneOffset() * minute;
	if (/^UTC[+-](0\d|1[0-4]):[0-5]\d$/.test(zone)) return offsetIn(zone);
	const known = zones.get(zone) ?? {
		format: new Intl.DateTimeFormat('en-US', {timeZone: zone, timeZoneName: 'longOffset'}),
		offsets: new Map<number, number>(),
	};
	zones.set(zone, known);
	const slot = Math.floor(at / quarterHour);
	let offset = known.offsets.get(slot);
	if (offset === undefined) {
		offset = offsetIn(known.format.format(at));
		if (known.offsets.size >= mostCachedOffsets) known.offsets.clear();
		known.offsets.set(slot, offset);
	}
	return offset;
}

/** The reading of the zone's clocks, as the instant at which UTC clocks read the same. */
export const toWallClock = (zone: string, at: number): number => at + offsetAt(zone, at);

/** As `Date` converts: a repeated time means its first occurrence, and a skipped one moves forward by the gap. */
export function fromWallClock(zone: string, wall: number): number {
	const early = wall - offsetAt(zone, wall - day);
	const late = wall - offsetAt(zone, wall + day);
	return toWallClock(zone, early) !== wall && toWallClock(zone, late) === wall ? late : early;
}
