import {closeSync, constants, openSync, readSync} from 'node:fs';
import {transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {unreadable} from '../problems.js';
import {statOf} from './file-system.js';

const chunkBytes = 256 * 1024;
const longestLine = 16 * mebibyte;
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

/** A transcript file, newest first. A missing file is an empty transcript. */
export function* readJsonl(file: string, mostBytes = Infinity): Generator<TranscriptEntry> {
	const stats = statOf(file);
	if (!stats?.isFile()) return;
	let at = Math.round(stats.mtimeMs);
	for (const line of linesBackwards(file, Math.min(stats.size, mostBytes))) {
		if (line === undefined)
			yield {at, kind: 'unreadable', reason: `the line is over the limit of ${shortSize(longestLine)}`};
		if (!line?.trim()) continue;
		for (const entry of transcriptEntries(line, at).reverse()) {
			at = entry.at;
			yield entry;
		}
	}
}
