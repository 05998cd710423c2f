export type Json = Record<string, unknown>;

export const isRecord = (value: unknown): value is Json =>
	typeof value === 'object' && value !== null && !Array.isArray(value);

export const asRecord = (value: unknown): Json => (isRecord(value) ? value : {});

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export const asText = (value: unknown): string | undefined =>
	typeof value === 'string' && value !== '' ? value : undefined;

export const asNumber = (value: unknown): number | undefined =>
	typeof value === 'number' && Number.isFinite(value) ? value : undefined;

/** Channels store the same id as a number in one place and as text in another. */
export const asId = (value: unknown): string | undefined => asText(value) ?? asNumber(value)?.toString();

/** A property the object itself has, so that a name such as `constructor` finds nothing. */
export const own = <T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
	record && Object.hasOwn(record, key) ? record[key] : undefined;

export const fold = (text: string | undefined): string => (text ?? '').trim().toLowerCase();

/** Text as it is compared with what a person typed: case and Latin accents do not count. */
export const searchForm = (text: string | undefined): string =>
	(text ?? '').toLowerCase().replaceAll(/[a-z]?[\u0080-\uFFFF]+/g, run =>
		run
			.normalize('NFD')
			.replaceAll(/(?<=[a-z])\p{M}+/gu, '')
			.normalize('NFC')
			.replaceAll('’', "'"),
	);

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
	const group = groups.get(key);
	if (group) group.push(value);
	else groups.set(key, [value]);
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
	const groups = new Map<K, V[]>();
	for (const item of items) addTo(groups, keyOf(item), item);
	return groups;
}

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
	`${amount} ${amount === 1 ? noun : plural}`;

/** A stored JSON object. Anything else, broken JSON included, reads as an empty one. */
export function parseRecord(json: string | null | undefined): Json {
	try {
		return json ? asRecord(JSON.parse(json)) : {};
	} catch {
		return {};
	}
}

export const capitalised = (text: string): string => text.replace(/^./, letter => letter.toUpperCase());

/** The items whose text holds every word of a query. */
export function matching<T>(items: readonly T[], query: string, textOf: (item: T) => string): readonly T[] {
	const words = searchForm(query).split(/\s+/).filter(Boolean);
	if (words.length === 0) return items;
	return items.filter(item => {
		const text = searchForm(textOf(item));
		return words.every(word => text.includes(word));
	});
}

/** The item some places after another, going round at either end. */
export const cycled = <T>(items: readonly T[], current: T, by: number): T =>
	items[(items.indexOf(current) + by + items.length) % items.length] ?? current;

/** The first few by name, and the rest by their number. */
export const someOf = <T>(items: readonly T[], most: number, describe: (item: T) => string, separator = ', '): string =>
	items.slice(0, most).map(describe).join(separator) + (items.length > most ? ` and ${items.length - most} more` : '');
