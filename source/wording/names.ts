import {dim, lineWidth, type Line} from '../terminal/line.js';
import {compactKey} from '../terminal/width.js';

const leastForKey = 12;

/** Who or what, with its key beside it where there is room. */
export function namedKey(name: string, key: string, width: number): Line {
	const room = width - lineWidth([name]) - 2;
	return room >= leastForKey ? [name, dim(`  ${compactKey(key, room)}`)] : [name];
}
