export const sameInputs = (a: readonly unknown[] | undefined, b: readonly unknown[]): boolean =>
	a?.length === b.length && a.every((input, index) => Object.is(input, b[index]));

/** Remembers the result for each object, for as long as that object lives. */
export function memoByObject<Key extends object, T extends object | string>(compute: (key: Key) => T): (key: Key) => T {
	const results = new WeakMap<Key, T>();
	return key => {
		const result = results.get(key) ?? compute(key);
		results.set(key, result);
		return result;
	};
}
