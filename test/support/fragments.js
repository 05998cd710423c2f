import JSON5 from 'json5';
import {isRecord} from '../../source/util/values.js';

const merge = (base, change) =>
	isRecord(base) && isRecord(change)
		? {...base, ...Object.fromEntries(Object.entries(change).map(([key, value]) => [key, merge(base[key], value)]))}
		: change;

/** Does to a config what an operator does with a fragment: merges its objects, and removes what its comments name. */
export function withFragment(config, fragment) {
	const merged = merge(structuredClone(config), JSON5.parse(fragment));
	for (const [, path] of fragment.matchAll(/^\/\/ remove "(.+)"$/gm)) {
		const keys = path.split('.');
		delete keys.slice(0, -1).reduce((node, key) => node[key], merged)[keys.at(-1)];
	}
	return merged;
}
