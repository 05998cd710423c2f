import {usageError} from './failure.js';

/** Reads the value of a flag. */
export function wholeNumber(flag: string, value: string, lowest = 0): number {
	if (!/^\d{1,15}$/.test(value) || Number(value) < lowest)
		throw usageError(`${flag} takes a whole number, ${lowest} or more. Got "${value}".`);
	return Number(value);
}
