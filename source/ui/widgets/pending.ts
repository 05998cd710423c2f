import {bad} from '../../terminal/line.js';
import type {Result} from '../background.js';
import type {Size} from '../layout.js';
import {notice, type Content} from './text.js';

/** Draws a background result, or says why there is none yet. */
export function whenReady<T>({value, failure, isPending}: Result<T>, size: Size, draw: (value: T) => Content): Content {
	if (failure) return notice(failure.message, size, bad);
	if (value === undefined) return notice('Working…', size);
	return isPending ? {...draw(value), note: 'updating…', copy: undefined} : draw(value);
}
