import {printNote} from '../terminal/output.js';
import {fold} from '../util/values.js';
import type {Invocation} from './command.js';

/** For a command that only looks: the key that was typed, or the one that a name, a peer id or a fragment means. */
export function keyMeant({ask, input}: Invocation, typed = input.join(' ')): string {
	const key = ask('keyFor', {typed});
	if (fold(key) !== fold(typed)) printNote(`"${typed}" is ${key}.`);
	return key;
}
