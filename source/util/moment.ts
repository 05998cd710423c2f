import {usageError} from './failure.js';
import {day, hour, latestDate, minute, parseDuration, second} from './units.js';
import {fromWallClock, toWallClock} from './zone.js';

export type Moment = (now: number, zone: string) => number;

/** A length as a person types it: OpenClaw's syntax, and weeks. A capital M reads as months, so it is no minute. */
export function parseLength(text: string): number | undefined {
	if (/M(?!S)/.test(text) && !/H\d+M/i.test(text)) return undefined;
	return parseDuration(text.replace(/^(\d+)w/i, (_, weeks: string) => `${Number(weeks) * 7}d`));
}

/** The instant at which UTC clocks read this, unless `Date` would have to roll a field over. */
function wallClock(fields: ReadonlyArray<string | undefined>): number | undefined {
	const [year = 1970, month = 1, date = 1, hours = 0, minutes = 0, seconds = 0] = fields.map(field =>
		field === undefined ? undefined : Number(field.replace(',', '.')),
	);
	const midnight = new Date(Date.UTC(year, month - 1, date));
	const isDate = year >= 1970 && midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === date;
	const time = hours * hour + minutes * minute + Math.round(seconds * second);
	return isDate && minutes < 60 && seconds < 60 && time <= day ? midnight.getTime() + time : undefined;
}

const zonePart = String.raw`(?: ?(Z|UTC|GMT|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?))?`;
const spelledDate = new RegExp(
	String.raw`^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?${zonePart})?)?$`,
	'i',
);
const compactDate = new RegExp(String.raw`^(2[01]\d\d)(?:(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?${zonePart})?)?$`, 'i');

function readDate(text: string): Moment | undefined {
	const [, ...fields] = compactDate.exec(text) ?? spelledDate.exec(text) ?? [];
	const wall = fields.length > 0 ? wallClock(fields.slice(0, 6)) : undefined;
	if (wall === undefined) return undefined;
	const fixed: string | undefined = fields[6];
	if (!fixed) return (_, zone) => fromWallClock(zone, wall);
	const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(fixed) ?? [];
	return () => wall - (sign === '-' ? -1 : 1) * (Number(hours) * hour + Number(minutes) * minute);
}

/** Since 2001, epoch seconds have had 10 digits and milliseconds 13. `2027060112` may be a date with an hour. */
function readEpoch(text: string): Moment | undefined {
	if (/^[1-9]\d{12}$/.test(text)) return () => Number(text);
	const isSeconds = /^[1-9]\d{9}(\.\d+)?$/.test(text) && !readDate(`${text}00`);
	return isSeconds ? () => Math.round(Number(text) * second) : undefined;
}

function readTimeOfDay(text: string): Moment | undefined {
	const [, ...fields] = /^(\d\d?):(\d\d)(?::(\d\d))?$/.exec(text) ?? [];
	const time = fields.length > 0 ? wallClock([undefined, undefined, undefined, ...fields]) : undefined;
	return time === undefined
		? undefined
		: (now, zone) => fromWallClock(zone, Math.floor(toWallClock(zone, now) / day) * day + time);
}

function readOffset(text: string): Moment | undefined {
	const [, sign, length = ''] = /^([+-])(\S+)$/.exec(text) ?? [];
	const offset = parseLength(length);
	return offset === undefined ? undefined : now => now + (sign === '-' ? -offset : offset);
}

/** Reads a date, a time of day, an epoch time, or an offset such as `+7d`. With no zone it is the gateway's time. */
export function parseMoment(typed: string): Moment {
	const text = typed.trim();
	const moment = readOffset(text) ?? readDate(text) ?? readEpoch(text) ?? readTimeOfDay(text);
	const sample = moment?.(Date.UTC(2026, 0), 'UTC') ?? -1;
	if (moment && sample >= 0 && sample <= latestDate) return moment;
	const advice = /^[+-][\d.]+(M|mo|y)/.test(text)
		? 'Write months and years as days, such as +180d, and minutes with a small m.'
		: 'Use a date such as 2027-06-01T14:00, epoch seconds or milliseconds, or an offset such as +7d.';
	throw usageError(`"${typed}" is not a time. ${advice}`);
}

/** The same for a time that has passed: `14:02` may be yesterday's, `2h` is two hours ago, and `2:02 PM` works. */
export function parsePast(typed: string): Moment {
	const text = typed.trim().replace(/^\[(.*)\]$/, '$1');
	const [, hours = '', rest = '', half] = /^(\d\d?)([:.]\d\d(?::\d\d)?)\s*(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
	const hoursOf24 = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hours;
	const timeOfDay = readTimeOfDay(`${hoursOf24}:${rest.slice(1)}`);
	if (timeOfDay) return (now, zone) => timeOfDay(timeOfDay(now, zone) > now ? now - day : now, zone);
	return (/^\d.*[a-z]$/.test(text) ? readOffset(`-${text}`) : undefined) ?? parseMoment(text);
}
