export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

/** A later time is neither accepted nor shown as a date. */
export const latestDate = Date.UTC(9999, 0);

export const mebibyte = 1024 ** 2;
export const gibibyte = 1024 ** 3;

const durationUnits: Record<string, number> = {ms: 1, s: second, m: minute, h: hour, d: day};
const sizeUnits = ['b', 'k', 'm', 'g', 't'];

const spell = (value: unknown) =>
	typeof value === 'string' || typeof value === 'number' ? String(value).trim().toLowerCase() : '';

const wholeOrNothing = (amount: number) => (Number.isSafeInteger(Math.round(amount)) ? Math.round(amount) : undefined);

/** OpenClaw's duration syntax, such as `1d12h`, in milliseconds. */
export function parseDuration(value: unknown, bareUnit = day): number | undefined {
	const text = spell(value);
	if (/^\d+(\.\d+)?$/.test(text)) return wholeOrNothing(Number(text) * bareUnit);
	if (!/^(\d+(\.\d+)?(ms|s|m|h|d))+$/.test(text)) return undefined;
	let total = 0;
	for (const [, amount, unit = ''] of text.matchAll(/([\d.]+)(ms|s|m|h|d)/g)) {
		total += Number(amount) * (durationUnits[unit] ?? 0);
	}
	return wholeOrNothing(total);
}

/** OpenClaw's size syntax, such as `1.5GB`, in bytes. */
export function parseSize(value: unknown): number | undefined {
	const match = /^(\d+(?:\.\d+)?)(?:b|([kmgt])b?)?$/.exec(spell(value));
	return match ? wholeOrNothing(Number(match[1]) * 1024 ** sizeUnits.indexOf(match[2] ?? 'b')) : undefined;
}

/** The largest whole unit: `3d`, `12m`. */
export function shortDuration(milliseconds: number): string {
	const length = Math.abs(milliseconds);
	if (length >= day) return `${Math.floor(length / day)}d`;
	if (length >= hour) return `${Math.floor(length / hour)}h`;
	if (length >= minute) return `${Math.floor(length / minute)}m`;
	return `${Math.floor(length / second)}s`;
}

/** The duration as it would be written in a config, with nothing rounded away. */
export function exactDuration(milliseconds: number): string {
	let left = milliseconds;
	let text = '';
	for (const [unit, length] of Object.entries(durationUnits).reverse()) {
		if (left >= length) text += `${Math.floor(left / length)}${unit}`;
		left %= length;
	}
	return text || '0s';
}

export function shortSize(bytes: number): string {
	const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
	return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power] ?? ''}`;
}
