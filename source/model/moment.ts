import {usageError} from './failure.js';
import {day, latestDate, parseDuration} from './units.js';
import {fromWallClock, toWallClock} from './zone.js';

export type Moment = (now: number, zone: string) => number;

function read(text: string): Moment | undefined {
	const [, sign, length = ''] = /^([+-])(.+)$/.exec(text) ?? [];
	const offset = parseDuration(length);
	if (offset !== undefined) return now => now + (sign === '-' ? -offset : offset);
	if (/^\d+$/.test(text)) return () => Number(text);

	const timeOfDay = /^\d\d:\d\d(:\d\d)?$/.test(text) ? Date.parse(`1970-01-01T${text}Z`) : Number.NaN;
	if (timeOfDay >= 0)
		return (now, zone) => fromWallClock(zone, Math.floor(toWallClock(zone, now) / day) * day + timeOfDay);

	const [, date, time = '00:00', fixed] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
	const at = Date.parse(`${date ?? ''}T${time}${fixed ?? 'Z'}`);
	// `Date` would roll 30 February over into March.
	if (Number.isNaN(at) || !new Date(`${date ?? ''}T00:00Z`).toISOString().startsWith(date ?? '')) return undefined;
	return fixed ? () => at : (_, zone) => fromWallClock(zone, at);
}

/** Reads ISO 8601, epoch milliseconds, a time of day, or an offset such as `+7d`. With no offset it is the gateway's time. */
export function parseMoment(text: string): Moment {
	const moment = read(text.trim());
	const sample = moment?.(Date.UTC(2026, 0), 'UTC') ?? -1;
	if (!moment || sample < 0 || sample > latestDate) {
		throw usageError(`"${text}" is not a time. Use ISO 8601, epoch milliseconds, or an offset such as +7d.`);
	}
	return moment;
}
