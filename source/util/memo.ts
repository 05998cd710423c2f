export const sameInputs = (a: readonly unknown[] | undefined, b: readonly unknown[]): boolean =>
	a?.length === b.length && a.every((input, index) => Object.is(input, b[index]));

export type Memo<T> = (inputs: readonly unknown[], compute: () => T) => T;

/** Remembers one result for as long as its inputs stay the same. */
export function memo<T>(): Memo<T> {
	let last: {inputs: readonly unknown[]; result: T} | undefined;
	return (inputs, compute) => {
		if (!last || !sameInputs(last.inputs, inputs)) last = {inputs, result: compute()};
		return last.result;
	};
}

/** Remembers one result under each name. */
export type Memos = <T>(name: string, inputs: readonly unknown[], compute: () => T) => T;

export function memos(): Memos {
	const byName = new Map<string, Memo<unknown>>();
	return <T>(name: string, inputs: readonly unknown[], compute: () => T) => {
		const remembered = byName.get(name) ?? memo();
		byName.set(name, remembered);
		return remembered(inputs, compute) as T;
	};
}

/** Remembers the result for each object, for as long as that object lives. */
export function memoByObject<Key extends object, T extends object | string>(compute: (key: Key) => T): (key: Key) => T {
	const results = new WeakMap<Key, T>();
	return key => {
		const result = results.get(key) ?? compute(key);
		results.set(key, result);
		return result;
	};
}
