import {readSync} from 'node:fs';
import type {Task} from '../../util/task.js';
import {mebibyte} from '../../util/units.js';

/** The bytes of one `"key": value` of a JSON object, with a checksum of them. */
export type Member = {readonly start: number; readonly length: number; readonly checksum: number};

const codeOf = (character: string) => character.charCodeAt(0);
const [quote, backslash, comma, space] = [codeOf('"'), codeOf('\\'), codeOf(','), codeOf(' ')];
const [openBrace, closeBrace, openBracket, closeBracket] = [codeOf('{'), codeOf('}'), codeOf('['), codeOf(']')];
const lineSpace = Array.from('\n\r\t', codeOf);
const byteOrderMark = Buffer.from('\uFEFF');

/** Follows strings and nesting, and no more. Whether a member is valid JSON shows when it is parsed. */
class Splitter {
	readonly members: Member[] = [];
	hasEnded = false;
	isStray = false;
	#depth = 0;
	#start = 0;
	#checksum = 0;
	#inString = false;
	#isEscaped = false;

	take(bytes: Uint8Array, offset: number): void {
		let checksum = this.#checksum;
		let inString = this.#inString;
		let isEscaped = this.#isEscaped;
		for (let index = 0; index < bytes.length; index++) {
			const byte = bytes[index] ?? 0;
			if (inString) {
				if (isEscaped) isEscaped = false;
				else if (byte === backslash) isEscaped = true;
				else if (byte === quote) inString = false;
			} else if (byte <= space) this.isStray ||= byte !== space && !lineSpace.includes(byte);
			else if (this.#depth === 0) {
				this.isStray ||= byte !== openBrace || this.hasEnded;
				this.#depth = 1;
				this.#start = offset + index + 1;
				checksum = 0;
				continue;
			} else if (byte === quote) inString = true;
			else if (byte === openBrace || byte === openBracket) this.#depth++;
			else if (this.#depth === 1 && (byte === comma || byte === closeBrace)) {
				this.members.push({start: this.#start, length: offset + index - this.#start, checksum});
				this.#start = offset + index + 1;
				this.hasEnded = byte === closeBrace;
				if (this.hasEnded) this.#depth = 0;
				checksum = 0;
				continue;
			} else if (byte === closeBrace || byte === closeBracket) this.#depth--;
			// FNV-1a
			checksum = Math.imul(checksum ^ byte, 16_777_619);
		}
		this.#checksum = checksum;
		this.#inString = inString;
		this.#isEscaped = isEscaped;
	}
}

/** Finds the members of the object in a file without holding the file. It gives nothing if that is not one whole object. */
export function* membersOf(descriptor: number): Task<Member[] | undefined> {
	const splitter = new Splitter();
	const chunk = Buffer.allocUnsafe(mebibyte / 4);
	const hasMark = byteOrderMark.equals(chunk.subarray(0, readSync(descriptor, chunk, 0, byteOrderMark.length, 0)));
	let offset = hasMark ? byteOrderMark.length : 0;
	for (let length; (length = readSync(descriptor, chunk, 0, chunk.length, offset)) > 0; offset += length) {
		splitter.take(chunk.subarray(0, length), offset);
		yield;
	}
	return splitter.hasEnded && !splitter.isStray ? splitter.members : undefined;
}

export function textOf(descriptor: number, {start, length}: Member): string {
	const bytes = Buffer.allocUnsafe(length);
	return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, start));
}
