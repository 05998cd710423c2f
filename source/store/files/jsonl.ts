import {closeSync, constants, openSync, readSync} from 'node:fs';
import {transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {unreadable} from '../problems.js';
import {refuseBrokenLink, statOf} from './file-system.js';

const chunkBytes = 256 * 1024;
export const longestLine = 16 * mebibyte;
const newline = 0x0a;

export function readRange(file: string, start: number, length: number): Buffer {
	let descriptor: number | undefined;
	try {
		descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
		const buffer = Buffer.alloc(length);
		return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
	} catch (error) {
		throw unreadable(file, error);
	} finally {
		if (descriptor !== undefined) closeSync(descriptor);
	}
}

/** The file's lines from last to first. A line over the limit comes as `undefined`. */
function* linesBackwards(file: string, size: number): Generator<string | undefined> {
	let pieces: Buffer[] = [];
	let length = 0;
	const add = (piece: Buffer) => {
		length += piece.length;
		if (length <= longestLine) pieces.unshift(piece);
	};
	const take = () => {
		const line = length > longestLine ? undefined : new TextDecoder().decode(Buffer.concat(pieces));
		[pieces, length] = [[], 0];
		return line;
	};
	for (let end = size; end > 0; end -= chunkBytes) {
		let chunk = readRange(file, Math.max(0, end - chunkBytes), Math.min(end, chunkBytes));
		for (let index = chunk.lastIndexOf(newline); index >= 0; index = chunk.lastIndexOf(newline)) {
			add(chunk.subarray(index + 1));
			yield take();
			chunk = chunk.subarray(0, index);
		}
		add(chunk);
	}
	yield take();
}

/** Stands in for what could not be read of a transcript's file. */
export const unreadableFile = (file: string, error: unknown, at: number): TranscriptEntry => ({
	at,
	kind: 'unreadable',
	file,
	reason: unreadable(file, error).message,
});

/** A transcript file, newest first. One that is missing is empty. `knownAt` dates what has no time of its own. */
export function* readJsonl(file: string, knownAt: number, mostBytes = Infinity): Generator<TranscriptEntry> {
	let at = knownAt;
	try {
		const stats = statOf(file);
		if (!stats) return refuseBrokenLink(file);
		if (!stats.isFile()) throw new Error('it is not a regular file.');
		at = Math.round(stats.mtimeMs);
		for (const line of linesBackwards(file, Math.min(stats.size, mostBytes))) {
			if (line === undefined)
				yield {at, kind: 'unreadable', reason: `the line is over the limit of ${shortSize(longestLine)}`};
			if (!line?.trim()) continue;
			for (const entry of transcriptEntries(line, at).reverse()) {
				at = entry.at;
				yield entry;
			}
		}
	} catch (error) {
		yield unreadableFile(file, error, at);
	}
}
